/** Hands out the page's parts as the browser's parser reaches them. */
import { DamageError } from "../../query/recording";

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

function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  let binary: string;
  try {
    binary = atob(text);
  } catch {
    throw new DamageError("some of its data is not base 64");
  }
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export async function readPart(index: number): Promise<Uint8Array<ArrayBuffer>> {
  for (;;) {
    const part = document.getElementById(`part-${index}`);
    // The line end after a part shows that the parser has all of it.
    if (part?.nextSibling) return decodeBase64(part.textContent ?? "");
    if (document.readyState !== "loading") throw new DamageError("it is cut short");
    await new Promise<void>((resume) => waiting.push(resume));
  }
}
