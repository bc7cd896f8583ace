/** Changes the tab, and lets go of what would leave the new one empty. */
import { Latest } from "../../base/shared_work";
import { hasDimension } from "../../data/dimensions";
import type { TableInfo } from "../../data/manifest";
import { loadDimension } from "../../scene/dimensions";
import { Setting } from "../../scene/setting";
import {
  apartFrom,
  type Condition,
  canBeMet,
  conditionsPatch,
  describeCondition,
  isOpen,
  ownConditions,
} from "../../state/conditions";
import type { Patch, State } from "../../state/state";
import { earlierZooms, withinPatch } from "../../state/zoom";
import type { App } from "../kit/app";
import { say } from "../kit/popups";

const switches = new Latest();

/** A zoom goes with the split that it was made under. */
function splitPatch(state: State, profile: TableInfo): Patch {
  const fits = ({ split }: State) => !split || hasDimension(profile, split);
  const zooms = earlierZooms(state);
  return {
    ...(!zooms.every(fits) && withinPatch(zooms.filter(fits))),
    ...(!fits(state) && { split: "", zoom: "" }),
  };
}

function switchTo({ store }: App, profile: TableInfo, unmet: readonly Condition[]): void {
  const { state } = store;
  const patch = {
    ...{ profile: profile.key, measure: "", open: "" },
    ...conditionsPatch("", apartFrom(ownConditions(state, ""), unmet)),
    ...conditionsPatch("base-", apartFrom(ownConditions(state, "base-"), unmet)),
    ...splitPatch(state, profile),
  };
  store.update(patch);
  const gone = unmet.filter((own) => !isOpen(own)).map(describeCondition);
  if ("split" in patch) gone.push(`the split by ${state.split}`);
  const list = new Intl.ListFormat("en-GB").format(gone);
  if (list) say(`${profile.title} is shown without ${list}. Back returns to your view.`);
}

export function showProfile(app: App, profile: TableInfo): void {
  const { recording, cache } = app.setting;
  const { state } = app.store;
  const signal = switches.next();
  const conditions = [...ownConditions(state, ""), ...ownConditions(state, "base-")];
  if (!conditions.some(({ name }) => hasDimension(profile, name))) {
    switchTo(app, profile, conditions);
    return;
  }
  // Both may have a class or a state, and yet not the same ones.
  const next = new Setting(recording, { ...state, profile: profile.key }, cache, signal);
  const isMet = async (own: Condition) =>
    hasDimension(profile, own.name) && canBeMet(own, await loadDimension(next, own.name));
  app.work(
    Promise.all(conditions.map(isMet)).then((met) => {
      signal.throwIfAborted();
      switchTo(
        app,
        profile,
        conditions.filter((_, i) => !met[i]),
      );
    }),
  );
}
