/** The edge between the heatmap and the view below it, which can be dragged. */
import { clamp } from "../../base/ranges";
import type { App } from "../kit/app";
import { el, followDrag } from "../kit/dom";
import { heatHeight } from "./time_axis";

const KEY_STEP = 20;

export function divider(app: App): HTMLElement {
  const title = "Drag to resize; double-click to reset";
  const element = el("div", {
    class: "divider",
    role: "separator",
    tabindex: "0",
    title,
    "aria-label": "Height of the heatmap",
  });
  const patch = (height: number) => ({
    "heat-height": String(Math.round(clamp(height, 1, 0.6 * innerHeight))),
  });
  element.addEventListener("dblclick", () => app.store.update({ "heat-height": "" }));
  element.addEventListener("pointerdown", (event) => {
    const start = heatHeight(app.setting);
    const heatmaps = app.setting.state["base-sources"] ? 2 : 1;
    followDrag(event, ({ clientY }, isDone) => {
      const next = patch(start + (clientY - event.clientY) / heatmaps);
      if (clientY === event.clientY) return;
      if (isDone) app.store.update(next);
      else app.store.preview(next);
    });
  });
  element.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -KEY_STEP, ArrowDown: KEY_STEP }[event.key];
    if (!step) return;
    event.preventDefault();
    app.store.update(patch(heatHeight(app.setting) + step));
  });
  return element;
}
