/** What the views share. */
import type { Range } from "../../base/ranges";
import type { Manifest } from "../../data/manifest";
import { loadScene, type Scene } from "../../scene/scene";
import type { Setting } from "../../scene/setting";
import type { Store } from "./store";

/** The frame under the mouse or the keyboard's cursor, which a transform applies to. */
export interface Pointed {
  frame: number;
  /** Tokens of the split's group and the functions that lead to it, in views that have a tree. */
  path?: () => string[];
  isBottomUp?: boolean;
  /** In a lane: the time that its bar covers, and the stacks in it. */
  moment?: { range: Range; stacks: readonly number[] };
}

export interface App {
  readonly store: Store;
  readonly manifest: Manifest;
  /** Of the newest state, which may not be drawn yet. Actions on time and sides go by it. */
  readonly setting: Setting;
  /** What the lower view shows, once it is drawn. Actions on frames go by it. */
  scene: Scene;
  shown: View;
  pointed?: Pointed;
  /** Keeps the page busy until the job ends, and shows its failure unless it was cancelled. */
  work(job: Promise<unknown>): void;
  /** Keys can come faster than the view is drawn. */
  whenDrawn(run: () => void): void;
}

export type Draw = () => void;

export interface View {
  element: HTMLElement;
  /** Shows at once what needs no rows. */
  sketch?(setting: Setting): void;
  /** Asks for what it needs, and changes nothing on the screen until its result is called. */
  load(setting: Setting): Promise<Draw>;
  /** Brings the search's next or previous match into sight. */
  stepMatch?(step: 1 | -1): void;
}

/** The `load` of a view that needs only the scene. */
export function fromScene(render: (scene: Scene) => void): View["load"] {
  return async (setting) => {
    const scene = await loadScene(setting);
    return () => render(scene);
  };
}
