/** The `where` and `base-where` keys: which values of each dimension count. */
import type { Dimension } from "../data/dimensions";
import { listBriefly } from "../data/units";
import { formatList, type Patch, type Prefix, parseList, type State } from "./state";

/** All that one side says of one dimension. With two empty lists, it admits every value. */
export interface Condition {
  name: string;
  /** Alternatives. */
  only: string[];
  except: string[];
}

/** Each clause is NAME=VALUE, NAME!=VALUE, or a bare NAME for any value. */
export function parseConditions(list: string): Condition[] {
  const conditions = new Map<string, Condition>();
  for (const clause of parseList(list)) {
    const [, name, operator, value] = /^(.*?)(?:(!?=)(.*))?$/s.exec(clause) as string[];
    const condition = conditions.get(name) ?? anyValue(name);
    conditions.set(name, condition);
    if (operator) condition[operator === "=" ? "only" : "except"].push(value);
  }
  return [...conditions.values()];
}

export const anyValue = (name: string): Condition => ({ name, only: [], except: [] });
export const isOpen = ({ only, except }: Condition) => !only.length && !except.length;

/** Only the baseline has to say that it takes any value, as it follows the target otherwise. */
export function conditionsPatch(prefix: Prefix, conditions: readonly Condition[]): Patch {
  const clauses = conditions.flatMap((condition) => {
    const { name, only, except } = condition;
    if (isOpen(condition)) return prefix ? [name] : [];
    return [...only.map((v) => `${name}=${v}`), ...except.map((v) => `${name}!=${v}`)];
  });
  return { [`${prefix}where`]: formatList(clauses) };
}

export function ownConditions(state: State, prefix: Prefix): Condition[] {
  return parseConditions(state[`${prefix}where`]);
}

export function conditionOn(conditions: readonly Condition[], name: string) {
  return conditions.find((condition) => condition.name === name);
}

/** Those of `conditions` on whose dimensions `others` say nothing. */
export function apartFrom(conditions: readonly Condition[], others: readonly { name: string }[]) {
  return conditions.filter(({ name }) => !others.some((other) => other.name === name));
}

export function overridden(conditions: readonly Condition[], others: readonly Condition[]) {
  return [...apartFrom(conditions, others), ...others];
}

/** The baseline takes from the target the names that it does not set. */
export function conditionsOf(state: State, prefix: Prefix): Condition[] {
  return overridden(ownConditions(state, ""), ownConditions(state, prefix));
}

/** The target's that the baseline does not set, and that so filter both sides. */
export function sharedConditions(state: State): Condition[] {
  return apartFrom(ownConditions(state, ""), ownConditions(state, "base-"));
}

export function admits({ only, except }: Condition, holdsClasses = false) {
  const plain = (value: string) => (holdsClasses ? value.replaceAll("/", ".") : value);
  const [wanted, unwanted] = [only, except].map((values) => new Set(values.map(plain)));
  return (value: string) =>
    (!wanted.size || wanted.has(plain(value))) && !unwanted.has(plain(value));
}

export function canBeMet(condition: Condition, { values, holdsClasses }: Dimension): boolean {
  return values.some(admits(condition, holdsClasses));
}

/** The shortest condition that admits just these of a dimension's values. */
export function conditionFor({ name, values }: Dimension, chosen: ReadonlySet<number>): Condition {
  const [only, except] = [true, false].map((is) => values.filter((_, i) => chosen.has(i) === is));
  if (!only.length) return noValue(name, values[0]);
  return only.length > except.length ? { name, only: [], except } : { name, only, except: [] };
}

/** It asks for some value and rules it out. */
export function noValue(name: string, some: string): Condition {
  return { name, only: [some], except: [some] };
}

export function describeCondition(condition: Condition): string {
  const { name, only, except } = condition;
  if (isOpen(condition)) return `any ${name}`;
  const values = only.length ? only.filter(admits(condition)) : except;
  if (!values.length) return `no ${name}`;
  return `${name} ${only.length ? "=" : "≠"} ${listBriefly(values)}`;
}
