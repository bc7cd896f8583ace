/** Hands out the page's parts as the browser's parser reaches them. */

declare global {
  interface Uint8ArrayConstructor {
    fromBase64(text: string): Uint8Array<ArrayBuffer>;
  }
}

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

export async function readPart(index: number): Promise<Uint8Array<ArrayBuffer>> {
  for (;;) {
    const part = document.getElementById(`part-${index}`);
    // The line end after a part shows that the parser has all of it.
    if (part?.nextSibling) return Uint8Array.fromBase64(part.textContent ?? "");
    if (document.readyState !== "loading") throw new Error("the file is cut short");
    await new Promise<void>((resume) => waiting.push(resume));
  }
}
