/** Copies text for the reader. */
import { say } from "./popups";

export function copyText(text: string): void {
  navigator.clipboard.writeText(text).catch(() => say(text));
}
