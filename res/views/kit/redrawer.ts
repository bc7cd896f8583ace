/** Brings the views up to the newest state, and cancels what was asked for an older one. */
import { Latest } from "../../base/shared_work";
import type { Setting } from "../../scene/setting";
import type { State } from "../../state/state";
import type { App, View } from "./app";
import { Dimmer } from "./busy";
import { dropTooltip, pointAgain } from "./pointer";
import { applyTheme } from "./theme";

/** Views that are drawn together. The last region gets the room that the others leave. */
export interface Region {
  views: View[];
  dims: HTMLElement;
  /** The performance mark that follows each drawing. */
  mark?: string;
}

export class Redrawer {
  private readonly latest = new Latest();
  private readonly dimmers: Dimmer[];
  /** The state that is being worked out, if a gradual change led to it. */
  private gradual?: State;
  private drawn?: State;
  private waiting: (() => void)[] = [];

  constructor(
    private readonly app: App,
    private readonly regions: Region[],
  ) {
    this.dimmers = regions.map(({ dims }) => new Dimmer(dims));
  }

  /**
   * The steps of a gradual change, such as a drag, come faster than answers. Cancelling each would
   * draw none, so the one at work finishes, and the newest follows it. Not so a search, which may
   * never finish.
   */
  redraw(isGradual: boolean): void {
    const { setting, store } = this.app;
    dropTooltip();
    applyTheme(store.state.theme);
    for (const { views } of this.regions) for (const view of views) view.sketch?.(setting);
    if (isGradual && this.gradual?.search === store.state.search) return;
    this.gradual = isGradual ? store.state : undefined;
    this.app.work(this.update(store.state, setting.until(this.latest.next())));
  }

  whenDrawn(run: () => void): void {
    if (this.drawn === this.app.store.state) run();
    else this.waiting.push(run);
  }

  private async update(state: State, setting: Setting): Promise<void> {
    const { store } = this.app;
    const drawings: Promise<void>[] = [];
    for (const [index, { views, mark }] of this.regions.entries()) {
      const dimmer = this.dimmers[index];
      const isLast = index === this.regions.length - 1;
      const loading = Promise.all(views.map((view) => view.load(setting)));
      dimmer.outdated();
      drawings.push(
        Promise.all([loading, ...(isLast ? drawings : [])]).then(([draws]) => {
          setting.signal?.throwIfAborted();
          if (isLast) dropTooltip();
          for (const draw of draws) draw();
          dimmer.drawn(state === store.state);
          if (isLast) pointAgain();
          if (mark) performance.mark(mark);
        }),
      );
    }
    await Promise.all(drawings);
    setting.signal?.throwIfAborted();
    [this.drawn, this.gradual] = [state, undefined];
    if (state !== store.state) store.catchUp();
    else for (const run of this.waiting.splice(0)) this.whenDrawn(run);
  }
}
