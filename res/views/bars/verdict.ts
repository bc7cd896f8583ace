/** One line that says where slow requests differ from the faster ones of their names. */
import { Cache } from "../../base/cache";
import { formatAmount, formatValue } from "../../data/units";
import type { Pairing } from "../../scene/fast_baseline";
import { countOf, sumOf } from "../../scene/requests";
import type { Scene } from "../../scene/scene";
import { changeOf, type Scaling } from "../../tree/compare";
import { culpritOf } from "../../tree/culprit";
import { type App, fromScene, type View } from "../kit/app";
import { formatRequests } from "../kit/choice_text";
import { button, type Child, el, muted, refill } from "../kit/dom";

/** Where busy time explains less than this share of the extra time, the line says so. */
const MOSTLY = 0.5;

function describeSlow(scene: Scene, { slow }: Pairing): string {
  const counts = [...slow].map(([name, groups]) => ({ name, count: countOf(groups) }));
  const whole = sumOf(counts, ({ count }) => count);
  const { name, count } = counts.reduce((a, b) => (b.count > a.count ? b : a));
  const percent = Math.min(Math.round((100 * count) / whole), 99);
  const share = count < whole ? `${percent}% ` : whole > 1 ? "all " : "";
  const text = `${formatRequests(scene, whole, "slow")}, ${share}${name},`;
  return text[0].toUpperCase() + text.slice(1);
}

function sentence({ store }: App, scene: Scene, pairing: Pairing): Child[] {
  const { symbols, tree, sums, measure, profile } = scene;
  const count = Math.round(sumOf(pairing.slow.values(), countOf));
  if (!count) return [muted("No request that slow starts in the selection.")];
  const scaling = scene.scaling as Scaling;
  const [who, s, each] = [describeSlow(scene, pairing), ...(count > 1 ? ["", " each"] : ["s", ""])];
  const hasFaster = pairing.weights.size > 0;
  const longer = formatValue(pairing.extraTime, "ns") + (hasFaster ? " longer" : "");
  const culprit = culpritOf(symbols, tree, sums, scaling);
  if (!culprit)
    return [
      `${who} take${s} ${longer}. `,
      muted(`${profile.title} has no one method that stands out.`),
    ];
  const name = button(
    symbols.label(culprit.frame, "", "simple"),
    () => store.update({ search: symbols.label(culprit.frame) }),
    { class: "quiet link", title: "Search for it" },
  );
  const verb = measure.unit === "ns" ? `spend${s}` : s ? "has" : "have";
  const isMinor =
    profile.kind === "busy" && changeOf(sums.total(), scaling).delta < MOSTLY * pairing.extraTime;
  const notes = [
    culprit.helper !== undefined && `mostly in ${symbols.label(culprit.helper, "", "simple")}`,
    `${count > 1 ? "they take" : "it takes"} ${longer}`,
    isMinor && "this graph lacks most of that",
    !hasFaster && "no request of the same name is faster",
    !culprit.certain && "few samples",
  ];
  return [
    `${who} ${verb} ${formatAmount(culprit.delta, measure)}${hasFaster ? " more" : ""}${each} in `,
    name,
    muted(` (${notes.filter(Boolean).join("; ")})`),
  ];
}

export function verdict(app: App): View {
  const element = el("p", { id: "verdict", role: "status", hidden: true });
  const cache = new Cache();

  function render(scene: Scene): void {
    const { pairing, state, tree, sums } = scene;
    const shown = state.swap ? undefined : pairing;
    element.hidden = !shown;
    cache.get("", [shown, tree, sums], () =>
      refill(element, ...(shown ? sentence(app, scene, shown) : [])),
    );
  }
  return { element, load: fromScene(render) };
}
