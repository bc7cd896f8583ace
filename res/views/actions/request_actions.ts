/** Ways from the tables of requests into the other views. */
import type { Range } from "../../base/ranges";
import { busyOf, REQUEST_FIELD } from "../../data/requests";
import type { Row } from "../../query/protocol";
import {
  anyValue,
  conditionOn,
  conditionsPatch,
  overridden,
  ownConditions,
} from "../../state/conditions";
import { looksOf, parseState, type State } from "../../state/state";
import type { App } from "../kit/app";
import { framePatch, selectionPatch } from "./time_actions";

export function isOnlyName(state: State, name: string): boolean {
  const only = conditionOn(ownConditions(state, ""), REQUEST_FIELD)?.only;
  return only?.length === 1 && only[0] === name;
}

/** Keeps only the requests of a name, or all again. */
export function toggleName({ store }: App, name: string): void {
  const { state } = store;
  const condition = { ...anyValue(REQUEST_FIELD), only: isOnlyName(state, name) ? [] : [name] };
  store.update(conditionsPatch("", overridden(ownConditions(state, ""), [condition])));
}

/** Its thread's lane, without what would compare it or hide a part of it. */
export function showRequest(app: App, { start, span, thread }: Row): void {
  const { store, setting, manifest } = app;
  const range: Range = [start, start + (span || manifest.resolution)];
  store.update({
    ...parseState("", {}),
    ...looksOf(store.state),
    ...selectionPatch(app, "", [range]),
    ...framePatch(app, setting.main, range),
    profile: (busyOf(manifest) ?? setting.profile).key,
    view: "threads",
    lanes: String(thread),
    threads: String(thread),
    sources: store.state.sources,
  });
}
