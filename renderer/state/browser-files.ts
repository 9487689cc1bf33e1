// Files as a browser deals with them: by content, with no path.

/** By then the browser has long since taken the file. */
const KEPT_MS = 60_000;

/** Saves content, or what is at an address. */
export function saveAs(name: string, content: Blob | string): void {
  const href = typeof content === 'string' ? content : URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

export function pickFile(use: (file: File) => void): void {
  const input = Object.assign(document.createElement('input'), { type: 'file' });
  input.onchange = () => input.files?.[0] && use(input.files[0]);
  input.click();
}
