/** Hands out the page's parts as the browser's parser reaches them. */
import { DamageError } from "../../data/payload";

let waiting: (() => void)[] = [];

function wake(): void {
  for (const resume of waiting) resume();
  waiting = [];
}

const observer = new MutationObserver(wake);
observer.observe(document.body, { childList: true });
addEventListener("DOMContentLoaded", () => {
  observer.disconnect();
  wake();
});

export async function readPart(index: number): Promise<string> {
  for (;;) {
    const part = document.getElementById(`part-${index}`);
    // The line end after a part shows that the parser has all of it.
    if (part?.nextSibling) return part.textContent ?? "";
    if (document.readyState !== "loading") throw new DamageError("it is cut short");
    await new Promise<void>((resume) => waiting.push(resume));
  }
}
