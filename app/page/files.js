// Files from the person's computer, and files for it.

import { button, html } from "./elements.js";

/** @import { Download } from "./data.js" */

/**
 * Returns a button that asks for a file.
 * @type {(text: string, onFile: (file: File) => unknown, className?: string) => HTMLElement}
 */
export function fileButton(text, onFile, className = "") {
  const input = html("input", { type: "file", hidden: true, "aria-label": text });
  input.onchange = () => {
    if (input.files?.[0]) onFile(input.files[0]);
    input.value = ""; // or the same file could not be chosen again
  };
  return html(
    "span",
    { className: "file" },
    button(text, () => input.click(), className),
    input,
  );
}

/**
 * Returns a link that saves the file.
 * @type {(file: Download, stem: string) => HTMLAnchorElement}
 */
export function downloadLink({ ending, content }, stem) {
  const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  return html("a", { href, download: `${stem}.${ending}` }, `Download ${stem}.${ending}`);
}
