/** What the views share. */
import type { Manifest } from "../../data/manifest";
import type { Profile } from "../../query/recording";
import type { Scene } from "../../scene/scene";
import type { Store } from "./store";

/** The frame under the mouse or the keyboard's cursor, which a transform applies to. */
export interface Pointed {
  frame: number;
  /** Tokens of the split's group and the functions that lead to it, in views that have a tree. */
  path?: () => string[];
  isBottomUp?: boolean;
}

export interface App {
  readonly store: Store;
  readonly manifest: Manifest;
  /** What is on the screen. */
  scene: Scene;
  shown: View;
  tracks: Profile[];
  pointed?: Pointed;
}

export interface View {
  element: HTMLElement;
  render(scene: Scene): void;
  /** Brings the search's next or previous match into sight. */
  stepMatch?(step: 1 | -1): void;
}
