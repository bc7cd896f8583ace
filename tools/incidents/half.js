// Where a half's programs and recordings are.
import { join, resolve } from "node:path";
import { ROOT } from "../../tests/support/program.js";

export const sourcesOf = (half) => join(ROOT, "tools/incidents", half);
export const recordingsOf = (half) =>
  resolve(process.env.INCIDENTS ?? join(ROOT, "build-incidents"), half);
