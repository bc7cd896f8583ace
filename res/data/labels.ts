/** The state and the fields' values that each stack of a table has. */
import { streamsOf } from "./streams";

export interface StackLabels {
  /** By stack. */
  states: number[];
  sets: number[];
}

export function decodeStackLabels(into: StackLabels, stacksPart: Uint8Array): void {
  const [states, sets] = streamsOf(stacksPart).slice(-2);
  while (!states.isDone) {
    into.states.push(states.next());
    into.sets.push(sets.next());
  }
}

/** For each set of labels, its value of a field, or `none`. */
export function valuesOfSets(labelsPart: Uint8Array, field: number, none: number): number[] {
  const [sizes, fields, values] = streamsOf(labelsPart);
  const ofSet: number[] = [];
  while (!sizes.isDone) {
    let found = none;
    for (let left = sizes.next(); left; left--) {
      const [own, value] = [fields.next(), values.next()];
      if (own === field) found = value;
    }
    ofSet.push(found);
  }
  return ofSet;
}
