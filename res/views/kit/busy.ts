/** Shows that the page is at work, once that has lasted long enough to be noticed. */
import { el } from "./dom";

const NOTICEABLE_MS = 150;
const PROGRESS_STEP_MS = 50;

export class Busy {
  private readonly bar = el("progress", { "aria-label": "Working", hidden: true });
  private jobs = 0;
  private timer = 0;

  /** `shares` gives how far each unanswered request has come. */
  constructor(
    private readonly page: HTMLElement,
    private readonly shares: () => number[],
    private readonly fail: (error: unknown) => void,
  ) {
    page.before(this.bar);
  }

  async track(job: Promise<unknown>): Promise<void> {
    if (!this.jobs++) {
      this.page.ariaBusy = "true";
      this.timer = setTimeout(() => this.showProgress(), NOTICEABLE_MS);
    }
    try {
      await job;
    } catch (error) {
      if (!(error instanceof DOMException && error.name === "AbortError")) this.fail(error);
    }
    if (--this.jobs) return;
    clearTimeout(this.timer);
    this.page.ariaBusy = "false";
    this.bar.hidden = true;
  }

  private showProgress(): void {
    const shares = this.shares();
    // A search cannot tell how far it has come.
    if (shares.length) this.bar.value = shares.reduce((a, b) => a + b) / shares.length;
    else this.bar.removeAttribute("value");
    this.bar.hidden = false;
    this.timer = setTimeout(() => this.showProgress(), PROGRESS_STEP_MS);
  }
}

/** Dims an element while what it shows is out of date. */
export class Dimmer {
  private timer = 0;

  constructor(private readonly element: HTMLElement) {}

  outdated(): void {
    this.timer ||= setTimeout(() => this.element.classList.add("stale"), NOTICEABLE_MS);
  }

  /** In a slow drag it stays dim between drawings, or it would flicker. */
  drawn(isCurrent: boolean): void {
    clearTimeout(this.timer);
    this.timer = 0;
    if (isCurrent) this.element.classList.remove("stale");
    else this.outdated();
  }
}
