/** Copies text for the reader. */
import { el } from "./dom";
import { say } from "./popups";

/** `navigator.clipboard` is missing over plain http and refused in frames; the old command is not. */
export function copyText(text: string): void {
  const put = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  // Safari copies only while something is selected.
  const selected = document.body.appendChild(el("span", {}, text));
  getSelection()?.selectAllChildren(selected);
  addEventListener("copy", put);
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", put);
  selected.remove();
  say(isCopied ? `Copied ${text}` : `The browser refused to copy ${text}`);
}
