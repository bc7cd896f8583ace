/** Whether the mouse or the keyboard says what a frame key acts on: the one that moved last. */
import { pointAgain } from "./pointer";

export interface Targets {
  atMouse(event: MouseEvent): void;
  atCursor(): void;
  atNothing(): void;
}

let isByKeys = false;
let focusedInView: Element | undefined;

addEventListener("keydown", ({ key }) => (isByKeys ||= key === "Tab"), true);
addEventListener("pointermove", ({ isTrusted }) => (isByKeys &&= !isTrusted), true);
addEventListener(
  "pointerdown",
  () => {
    [isByKeys, focusedInView] = [false, undefined];
  },
  true,
);
addEventListener("focusin", ({ target }) => {
  focusedInView = (target as Element).closest?.("main") ? (target as Element) : undefined;
});

/** Whether the focus went out of the page with the view that had it. */
export function isFocusOrphaned(): boolean {
  return document.activeElement === document.body && focusedInView?.isConnected === false;
}

export class Aim {
  constructor(
    private readonly area: HTMLElement,
    private readonly targets: Targets,
  ) {
    const follow = (event: MouseEvent) => {
      area.classList.toggle("by-keys", this.hasKeys);
      if (this.hasKeys) targets.atCursor();
      else targets.atMouse(event);
    };
    area.addEventListener("pointermove", follow);
    area.addEventListener("pointerdown", follow);
    area.addEventListener("pointerleave", () => this.renew());
    area.addEventListener("focusin", () => isByKeys && this.renew());
    area.addEventListener("focusout", () => isByKeys && targets.atNothing());
    area.addEventListener("scroll", () => (this.hasKeys ? this.renew() : pointAgain()));
  }

  private get hasKeys(): boolean {
    return isByKeys && this.area.contains(document.activeElement);
  }

  /** Hands over to the keyboard, with the focus on `element`. */
  useKeys(element: HTMLElement): void {
    isByKeys = true;
    element.focus({ preventScroll: true });
    this.renew();
  }

  /** For after a redraw. A resting mouse is heard from again by itself. */
  renew(): void {
    this.area.classList.toggle("by-keys", this.hasKeys);
    if (this.hasKeys) this.targets.atCursor();
    else this.targets.atNothing();
  }
}
