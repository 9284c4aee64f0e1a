// Files that are dropped or pasted anywhere on the page.

/** @param {string} text */
export const pastedTable = (text) => new File([text], "Pasted table", { type: "text/plain" });

/** Whatever another part of the page has taken is left alone. @param {(file: File) => void} take */
export function catchFiles(take) {
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  const hint = (/** @type {boolean} */ shown) => document.body.classList.toggle("file-above", shown);
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    hint(!event.defaultPrevented);
    event.preventDefault();
  });
  addEventListener("dragleave", (event) => event.relatedTarget || hint(false));
  addEventListener("drop", () => hint(false), true);
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file || event.defaultPrevented) return;
    event.preventDefault();
    take(file);
  });
  addEventListener("paste", (event) => {
    const isTyping =
      event.target instanceof Element && event.target.matches("textarea, input:not([type=range], [type=checkbox])");
    if (event.defaultPrevented || isTyping) return;
    // Spreadsheets offer a picture of the cells too, so text comes first.
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const file = /[\r\n]/.test(text.trim()) ? pastedTable(text) : event.clipboardData?.files[0];
    if (!file || file.type.startsWith("image/")) return;
    event.preventDefault();
    take(file);
  });
}
