/** What colour a frame has, and the legend that says why. */

import { ROLE, type Symbols } from "../../data/symbols";
import type { Box } from "../../layout/flame_layout";
import { applicationFlags } from "../../scene/application";
import type { Scene } from "../../scene/scene";
import { type CallNode, mainKind } from "../../tree/call_tree";
import { changeOf, type Scaling } from "../../tree/compare";
import { type Child, el, swatch } from "../kit/dom";
import { changeColour, packageColour, theme } from "../kit/theme";

const LEGEND_PACKAGES = 8;

function packageName(symbols: Symbols, fn: number): string {
  return symbols.package(fn) || (symbols.role[fn] === ROLE.java ? "default package" : "");
}

function ownColour({ symbols, state }: Scene, node: CallNode, own?: Uint8Array): string {
  const fn = symbols.function[node.frame];
  if (node.frame < 0 || symbols.role[fn] === ROLE.marker) return theme.line;
  if (state.palette === "package") return packageColour(packageName(symbols, fn));
  return theme.kinds[mainKind(node)][own && !own[fn] ? "faint" : "colour"];
}

/** With a scaling, by change. A search lights its matches up and greys the rest. */
export function frameColours(scene: Scene, scaling?: Scaling): (node: CallNode) => string {
  const { found, symbols } = scene;
  const own = applicationFlags(scene);
  const lit = theme.match.colour(theme.mode === "light" ? 0.48 : 0.42);
  return (node) => {
    if (found?.[symbols.function[node.frame]]) return lit;
    if (scaling) return changeColour(changeOf(node.total, scaling));
    return found ? theme.grey.colour(0.4) : ownColour(scene, node, own);
  };
}

export function boxColours(scene: Scene, scaling?: Scaling): (box: Box) => string {
  const colourOf = frameColours(scene, scaling);
  return ({ node, folded }) => (folded && !scaling ? theme.grey.colour(0.2) : colourOf(node));
}

export function ownCodeLegend(): Child {
  const title = "Right-click a frame to correct which code is yours";
  return el("b", { title }, "Bold: the application's code");
}

export function changeLegend(): Child[] {
  return [el("span", {}, "Less", swatch(theme.change.gradient, "ramp"), "more in the target")];
}

/** Explains the colours of the nodes that are drawn. */
export function colourLegend(scene: Scene, nodes: readonly CallNode[]): Child[] {
  const { symbols, state } = scene;
  const entry = (colour: string, name: string) => el("span", {}, swatch(colour), name);
  const code = nodes.filter(({ frame }) => symbols.role[symbols.function[frame]] < ROLE.marker);
  if (state.palette === "kind") {
    const kinds = new Set(code.map(mainKind));
    return theme.kinds.map(({ colour, name }, kind) => kinds.has(kind) && entry(colour, name));
  }
  const weights = new Map<string, number>();
  for (const { frame, total } of code) {
    const name = packageName(symbols, symbols.function[frame]);
    if (name) weights.set(name, (weights.get(name) ?? 0) + total.value);
  }
  const heaviest = [...weights].sort((a, b) => b[1] - a[1]).slice(0, LEGEND_PACKAGES);
  return heaviest.map(([name]) => entry(packageColour(name), name));
}
