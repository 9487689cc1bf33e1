const IS_MAC = /Mac/.test(navigator.userAgent);
const SYMBOLS: Record<string, string> = { ArrowLeft: '←', ArrowRight: '→', ArrowUp: '↑', ArrowDown: '↓' };

/** A key of the action table as this system's keyboards name it. */
export function keyLabel(key: string): string {
  return key
    .replace(/Arrow\w+/, (arrow) => SYMBOLS[arrow]!)
    .replace('Mod+', IS_MAC ? '⌘' : 'Ctrl ')
    .replace('Shift+', 'Shift ');
}

/** A key press as the action table writes it. */
export function keyOf(event: KeyboardEvent): string {
  const letter = /^[a-z]$/i.test(event.key);
  // Many layouts type brackets with AltGr or Option, which are then part of the character.
  const composed = event.altKey && event.key.length === 1 && !letter;
  const mod = (event.ctrlKey || event.metaKey) && !composed;
  const shift = event.shiftKey && (letter || event.key.length > 1);
  const name = event.key === ' ' ? 'Space' : letter ? event.key.toUpperCase() : event.key;
  return `${mod ? 'Mod+' : ''}${event.altKey && !composed ? 'Alt+' : ''}${shift ? 'Shift+' : ''}${name}`;
}

export function isTyping(event: Event): boolean {
  return event.target instanceof Element && event.target.matches('input, textarea, select');
}

let clicked: Node | null = null;
addEventListener('pointerdown', (event) => (clicked = event.target as Node), true);
addEventListener('keydown', (event) => event.key === 'Tab' && (clicked = null), true);

/** Whether the focused control has its own use for a bare key. */
export function belongsToControl(event: KeyboardEvent): boolean {
  const target = event.target as Element;
  if (isTyping(event) || target.closest('dialog, [role=menu]')) return true;
  // Space presses a button that the keyboard reached. After a click, it still plays.
  return event.key === ' ' && target.matches('button, [role=button], summary') && !target.contains(clicked);
}

/** For `mousedown` on a control that uses the arrow keys: after a click they should still move through time. */
export function keepFocus(event: MouseEvent): void {
  event.preventDefault();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

let pressed: EventTarget | null = null;
addEventListener(
  'click',
  (event) => event.detail === 1 && (pressed = (event.target as Element).closest('button, [role=button]')),
  true,
);

/** Whether this is the second click of a double click, on a button that has since come under the pointer. */
export function isStrayClick(event: MouseEvent): boolean {
  return event.detail > 1 && event.currentTarget !== pressed;
}
