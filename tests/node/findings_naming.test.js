// Which function is named, in findings and in the lists of top functions.
import assert from "node:assert/strict";
import { test } from "node:test";
import { output, report } from "../support/program.js";
import {
  assertFirst,
  FOR_LOCK,
  findingsOf,
  HANDLE,
  JDK,
  record,
  service,
  threads,
} from "../support/troubles.js";

const SHIFT = { kind: "shift", during: [30, 60], ongoing: true };
const fromHalfTime = (stack) => threads("web", 4).map((own) => JDK.runs(own, stack, [30, 60], 0.1));
const PARSER = "com/fasterxml/Parser.object;com/fasterxml/Parser.value";

test("a truncated stack is completed from whole ones, if they agree", () => {
  const cut = fromHalfTime(`[truncated];${PARSER}`);
  const whole = (caller) => JDK.runs("web-1", `${HANDLE};${caller};${PARSER}`, [40, 41], 0.02);
  assertFirst(service(JDK, 60, [cut, whole("app/Import.read")]), {
    ...SHIFT,
    culprit: "app/Import.read",
  });
  const [unsure] = findingsOf(
    service(JDK, 60, [cut, whole("app/Import.read"), whole("app/Cart.read")]),
  );
  assert.match(unsure.frames[0], /^com\/fasterxml\/Parser/, JSON.stringify(unsure));
});

test("a helper that others call too is passed over for the caller that overuses it", () => {
  const others = ["app/Shop.price", "app/Shop.log"].map((caller) =>
    JDK.runs("web-1", `${HANDLE};${caller};app/Text.format`, [0, 60], 0.005),
  );
  const added = fromHalfTime(`${HANDLE};app/Rules.evaluate;app/Text.format`);
  assertFirst(service(JDK, 60, [others, added]), { ...SHIFT, culprit: "app/Rules.evaluate" });
  assertFirst(service(JDK, 60, added), { ...SHIFT, culprit: "app/Text.format" });
});

test("top code is the application's, and top functions are leaves", () => {
  const input = record(JDK, 10, [
    JDK.runs("web-1", `${HANDLE};app/Shop.parse;java/lang/Throwable.<init>`, [0, 10], 0.3),
    JDK.runs("web-2", `${HANDLE};app/Shop.price;app/Shop.lambda$price$0;${PARSER}`, [0, 10], 0.1),
    JDK.waits(FOR_LOCK, "web-3", `${HANDLE};app/Cache.get`, [0, 1], 1),
  ]);
  const [cpu] = report(input).profiles;
  const names = (list) => list.map(({ name }) => name);
  assert.deepEqual(names(cpu.top_code), ["app/Shop.parse", "app/Shop.price"]);
  assert.deepEqual(names(cpu.top_functions), [
    "java/lang/Throwable.<init>",
    "com/fasterxml/Parser.value",
  ]);
  assert.equal(cpu.top_code[0].total, 0.75 * cpu.total);
  const summary = output("-o", "summary", input);
  assert.match(summary, / 75\.0% {2}app\/Shop\.parse\n +25\.0% {2}app\/Shop\.price\n/);
  assert.match(summary, /100\.0% {2}app\/Cache\.get\n/);
  assert.doesNotMatch(summary, /Unsafe\.park|Throwable/);
});

test("names stay text: no format, slot or terminal code in them takes effect", () => {
  const thread = "<b>%n{s}{text}\x1b[2J";
  const method = "app/X.{function}%s</script>";
  const input = service(
    JDK,
    60,
    JDK.runs(encodeURIComponent(thread), `${HANDLE};${encodeURIComponent(method)}`, [35, 60], 1),
  );
  const [first] = findingsOf(input);
  assert.equal(first.frames[0], method);
  assert.ok(
    first.text.includes("thread <b>%n{s}{text}") &&
      first.text.endsWith(` spins in ${method.slice(4)}.`),
    first.text,
  );
  const summary = output("-o", "summary", input);
  assert.ok(summary.includes("<b>%n{s}{text}") && !summary.includes("\x1b"));
  assert.ok(!output("-o", "html", input, "-").includes("%s</script>"));
});
