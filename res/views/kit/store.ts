/** Keeps the state and the URL fragment in step. */

import type { Manifest } from "../../data/manifest";
import { readLink } from "../../state/links";
import { formatState, type Patch, type State } from "../../state/state";
import { applyPatch } from "../../state/zoom";

const SETTLE_MS = 400;
const RETRY_MS = 2000;

/** Without a fragment, a --diff opens on the profile that has changed. */
function readAddress(manifest: Manifest): State {
  const state = readLink(location.hash, manifest);
  const change = manifest.findings.find(
    ({ kind, profile }) => kind === "regression" && profile !== manifest.profiles[0].key,
  );
  const isUntouched = !location.href.includes("#") && !state.profile;
  return change && isUntouched ? { ...state, profile: change.profile } : state;
}

export class Store {
  state: State;
  private frame = 0;
  private timer = 0;

  constructor(
    private readonly manifest: Manifest,
    private readonly redraw: (isGradual: boolean) => void,
  ) {
    this.state = readAddress(manifest);
    addEventListener("hashchange", () => {
      clearTimeout(this.timer);
      this.state = readAddress(manifest);
      redraw(false);
    });
  }

  /** Redraws at once, and makes a step that Back undoes. */
  update(patch: Patch): void {
    this.skipFrame();
    this.state = applyPatch(this.state, patch);
    this.record();
    this.redraw(false);
  }

  /** For a drag in progress: redraws with the next frame, and leaves the URL alone. */
  preview(patch: Patch): void {
    this.state = applyPatch(this.state, patch);
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.redraw(true);
    });
  }

  /** For typing and the wheel: a burst of changes makes one step. */
  updateSoon(patch: Patch): void {
    this.preview(patch);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.record(), SETTLE_MS);
  }

  /** Redraws for a preview without waiting for its frame. */
  catchUp(): void {
    this.skipFrame();
    this.redraw(true);
  }

  private skipFrame(): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
  }

  private record(): void {
    clearTimeout(this.timer);
    // In an <iframe srcdoc>, a bare fragment would count from the outer page's address.
    const url = new URL(location.href);
    url.hash = `#${formatState(this.state, this.manifest.view)}`;
    if (url.hash === location.hash) return;
    try {
      history.pushState(null, "", url);
    } catch {
      // Browsers limit the rate of steps: some throw, and some do nothing.
    }
    if (url.hash !== location.hash) this.timer = setTimeout(() => this.record(), RETRY_MS);
  }
}
