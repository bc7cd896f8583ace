/** A redraw puts something else under a mouse that has not moved; the views have to hear of it. */
import { hideTooltip } from "./popups";

/** Nothing while the mouse is away, drags, or has handed the cursor over to the keyboard. */
let resting: PointerEvent | undefined;
let isDragging = false;

export function followPointer(): void {
  const note = (event: PointerEvent) => {
    if (!event.isTrusted) return;
    isDragging = event.buttons !== 0;
    resting = isDragging || event.pointerType === "touch" ? undefined : event;
  };
  addEventListener("pointermove", note, true);
  addEventListener("pointerdown", note, true);
  addEventListener("pointerup", note, true);
  addEventListener("pointercancel", note, true);
  document.documentElement.addEventListener("pointerleave", () => {
    resting = undefined;
  });
  addEventListener(
    "keydown",
    ({ key }) => {
      if (key.startsWith("Arrow") || key === "Tab") resting = undefined;
    },
    true,
  );
}

/** It describes what is about to be redrawn, except in a drag, which keeps its own up to date. */
export function dropTooltip(): void {
  if (!isDragging) hideTooltip();
}

export function pointAgain(): void {
  if (!resting) return;
  const { clientX, clientY } = resting;
  hideTooltip();
  const move = new PointerEvent("pointermove", { clientX, clientY, bubbles: true });
  document.elementFromPoint(clientX, clientY)?.dispatchEvent(move);
}
