const SETTLED_MS = 150;

/**
 * False whenever `subject` has just changed, and true once it has stayed for a moment. What is out of sight waits for that,
 * so what is in sight is drawn sooner, and a run of quick steps never draws the rest at all.
 */
export function settled(subject: () => unknown = () => undefined): { readonly current: boolean } {
  const now = $derived(subject());
  let lasted = $state.raw<{ value: unknown }>();
  $effect(() => {
    const value = now;
    const timer = setTimeout(() => (lasted = { value }), SETTLED_MS);
    return () => clearTimeout(timer);
  });
  return {
    get current() {
      return lasted !== undefined && lasted.value === now;
    },
  };
}
