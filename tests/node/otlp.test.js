// The OTLP output, read with OpenTelemetry's own protobuf definitions.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import protobuf from "protobufjs";
import { peerWrites } from "../support/peer.js";
import { EPOCH, fetched, output, recording, sample, scratch } from "../support/program.js";

const folder = fetched("otlp");
const definitions = new protobuf.Root();
definitions.resolvePath = (_, name) => join(folder, name);
const ProfilesData = definitions
  .loadSync("opentelemetry/proto/profiles/v1development/profiles.proto")
  .lookupType("ProfilesData");

/** Each row of the first profile, as its stack, attributes, time and value. */
function rowsOf(path) {
  const data = ProfilesData.decode(readFileSync(path));
  const { stringTable, functionTable, locationTable, stackTable, attributeTable } = data.dictionary;
  const nameOf = (location) =>
    stringTable[functionTable[locationTable[location].lines[0].functionIndex].nameStrindex];
  const attributeOf = (index) => {
    const { keyStrindex, value } = attributeTable[index];
    return [stringTable[keyStrindex], String(value[value.value])];
  };
  return data.resourceProfiles[0].scopeProfiles[0].profiles[0].samples.flatMap((own) =>
    own.timestampsUnixNano.map((ns, i) => ({
      stack: stackTable[own.stackIndex].locationIndices.map(nameOf).reverse().join(";"),
      attributes: Object.fromEntries(own.attributeIndices.map(attributeOf)),
      ms: Number(ns.toBigInt() / 1_000_000n),
      value: Number(own.values[i] ?? 1),
    })),
  );
}

function written(...args) {
  const path = scratch("out.otlp");
  output(...args, path);
  return path;
}

test("each row has its stack, time, value and dimensions, and the file can be replaced", () => {
  const reads = recording(
    `jdk.SocketRead at=100 for=5 thread=web-1:7 stack=A.a;A.b host=db port=5432 times=2 every=200
jdk.SocketRead at=400 for=9 thread=web-2:8 stack=A.a host=cache port=6379`,
  );
  const path = written("--total", reads);
  output("--total", reads, path);
  const rows = rowsOf(path);
  assert.deepEqual(
    rows.map(({ stack, ms, value, attributes: { port, pool, "thread.name": thread } }) =>
      [stack, ms - EPOCH, value, port, pool, thread].join(" "),
    ),
    [
      "A.a;A.b 100 5000000 5432 web-* web-1",
      "A.a;A.b 300 5000000 5432 web-* web-1",
      "A.a 400 9000000 6379 web-* web-2",
    ],
  );
  assert.match(rows[0].attributes.host, /^peer \d \(port 5432\)$/);
});

function totalsByStack(path, withoutLeaf = false) {
  const totals = {};
  for (const { stack, value } of rowsOf(path)) {
    // The peer names libraries by their paths.
    const key = stack.replace(withoutLeaf ? /;[^;]*$/ : /(?<=^|;)\/[^; ]*\//g, "");
    totals[key] = (totals[key] ?? 0) + value;
  }
  return totals;
}

for (const profile of ["--cpu", "--wall", "--alloc", "--lock"])
  test(`${profile}: each stack's total is that of jfrconv`, async () => {
    const input = sample("library.jfr");
    const expected = totalsByStack(await peerWrites("otlp", profile, input));
    assert.ok(Object.keys(expected).length);
    // The peer leaves out the class that was allocated or locked.
    const hasClass = profile === "--alloc" || profile === "--lock";
    assert.deepEqual(totalsByStack(written(profile, input), hasClass), expected);
  });
