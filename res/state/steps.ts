/** The list of transforms as a link holds it, and changes to it that keep each step's meaning. */
import { type Step, TRANSFORMS, type TransformName } from "../tree/transforms";

const FILTERS: readonly TransformName[] = ["drop", "keep", "omit", "leaves"];
const WITH_PATH: readonly TransformName[] = ["subtree", "leaves"];

/** One "name:argument" on each line. Unknown names are passed over. */
export function parseSteps(text: string): Step[] {
  return text.split("\n").flatMap((line): Step[] => {
    const name = line.split(":")[0] as TransformName;
    if (!Object.hasOwn(TRANSFORMS, name)) return [];
    const argument = line.slice(name.length + 1);
    if (!WITH_PATH.includes(name)) return [[name, argument]];
    const [path, more] = argument.split("\t");
    const after = new URLSearchParams(more).get("after");
    return [after === null ? [name, path] : [name, path, parseSteps(after)]];
  });
}

export function formatSteps(steps: readonly Step[]): string {
  const lines = steps.map(([name, argument, pickedAfter]) => {
    const more = pickedAfter && `\t${new URLSearchParams({ after: formatSteps(pickedAfter) })}`;
    return argument ? `${name}:${argument}${more ?? ""}` : name;
  });
  return lines.join("\n");
}

/** Those that change stacks, and not only which of them count. */
export function reshaping(steps: readonly Step[]): Step[] {
  return steps.filter(([name]) => !FILTERS.includes(name));
}

/** Takes a step out, or puts another in its place. */
export function replaceStep(steps: readonly Step[], index: number, next?: Step): Step[] {
  const reshapes = !FILTERS.includes(steps[index][0]);
  return steps.flatMap((step, at): Step[] => {
    if (at === index) return next ? [next] : [];
    const [name, argument, pickedAfter] = step;
    const losesItsTree = reshapes && at > index && WITH_PATH.includes(name) && !pickedAfter;
    return [losesItsTree ? [name, argument, reshaping(steps.slice(0, at))] : step];
  });
}
