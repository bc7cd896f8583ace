/** Changes the tab, and lets go of what would leave the new one empty. */
import { Latest } from "../../base/shared_work";
import { hasDimension } from "../../data/dimensions";
import type { TableInfo } from "../../data/manifest";
import { profileUnder } from "../../data/requests";
import { loadDimension } from "../../scene/dimensions";
import { Setting } from "../../scene/setting";
import { describeBand } from "../../state/bands";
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

function switchTo({ store, setting }: App, profile: TableInfo, unmet: readonly Condition[]): void {
  const { state } = store;
  // How long one profile's events took says nothing of another's.
  const durations = profile === setting.tab ? undefined : setting.durations;
  const patch = {
    ...{ profile: profile.key, measure: "", open: "" },
    ...conditionsPatch("", apartFrom(ownConditions(state, ""), unmet)),
    ...conditionsPatch("base-", apartFrom(ownConditions(state, "base-"), unmet)),
    ...splitPatch(state, profileUnder(setting.manifest, profile)),
    ...(durations && { duration: "" }),
    ...(state.heat === "gc" && { heat: "" as const }),
  };
  store.update(patch);
  const gone = unmet.filter((own) => !isOpen(own)).map(describeCondition);
  if ("split" in patch) gone.push(`the split by ${state.split}`);
  if (durations) gone.push(`the durations of ${describeBand(durations)}`);
  const list = new Intl.ListFormat("en-GB").format(gone);
  if (list) say(`${profile.title} is shown without ${list}. Back returns to your view.`);
}

export function showProfile(app: App, profile: TableInfo): void {
  const { recording, cache } = app.setting;
  const { state } = app.store;
  const signal = switches.next();
  const conditions = [...ownConditions(state, ""), ...ownConditions(state, "base-")];
  const next = new Setting(recording, { ...state, profile: profile.key }, cache, signal);
  if (!conditions.some(({ name }) => hasDimension(next.profile, name))) {
    switchTo(app, profile, conditions);
    return;
  }
  // Both may have a class or a state, and yet not the same ones.
  const isMet = async (own: Condition) => {
    const judge = hasDimension(profile, own.name) ? next.ofTab : next;
    return (
      hasDimension(judge.profile, own.name) && canBeMet(own, await loadDimension(judge, own.name))
    );
  };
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
