// What a recording says of its machine and its user reaches no output.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { recordPlanted } from "../support/planted.js";
import { collapsed, output, recording, report, scratch } from "../support/program.js";

const DUMP = `secret-heading
"main" #1 secret-word tid=0x1 nid=1 secret-status
   java.lang.Thread.State: secret-state
   Compiling: secret-task
\tat secret-loader//A.dumped(secret-module/secret-file.java:1)
\t- waiting to lock <0xa> (a java.lang.Class for secret-class)

secret-ending`;

const INPUT = recording(`chunk producer=asprof
jdk.ExecutionSample state=STATE_DEFAULT stack=A.a;/home/secret-user/lib/libjni thread=Reaper%20[/home/secret-user/go,%20-t]
jdk.ExecutionSample state=STATE_DEFAULT stack=A.a;/opt/secret-place/libz!inflate
jdk.ExecutionSample state=STATE_DEFAULT stack=/home/secret-user/lib/libjni
jdk.JavaExceptionThrow stack=A.a thrownClass=a/B message=secret-message
jdk.FileRead for=5 stack=A.a path=/secret-path bytesRead=1
jdk.SocketRead for=5 stack=A.a host=secret-host address=secret-address port=5432 bytesRead=1
jdk.JavaMonitorEnter for=5 stack=A.a monitorClass=a/B address=4111111111111111
jdk.ThreadDump result=${encodeURIComponent(DUMP)}
jdk.Shutdown stack=A.a reason=secret-reason
jdk.NativeLibrary name=/secret-jdk/libjvm.so baseAddress=4096
jdk.InitialSystemProperty key=password value=secret-property
shop.Order stack=A.a customer=secret-field port=secret-port name=secret-name`);
const REAL = recordPlanted().path;
const SECRET = /secret[-9]|hunter2|4111111111111111|127\.0\.0\.1|Full thread dump/;

/** With every part of a page unpacked. */
function everythingIn(format, ...args) {
  const path = scratch("output");
  output("-o", format, ...(/collapsed|svg$/.test(format) ? ["--threads"] : []), ...args, path);
  const text = readFileSync(path, "latin1");
  const parts = [...text.matchAll(/id="part-\d+">([^<]*)/g)];
  return text + parts.map(([, part]) => gunzipSync(Buffer.from(part, "base64"))).join("");
}

const EVERY_PROFILE = ["html", "summary", "json"];
const ONE_PROFILE = ["collapsed", "pprof", "otlp", "svg", "svg-heatmap"];

for (const format of [...EVERY_PROFILE, ...ONE_PROFILE])
  test(`${format} holds the code's names and no secret`, () => {
    if (format !== "svg-heatmap") assert.match(everythingIn(format, INPUT), /libjni/);
    const profiles = ONE_PROFILE.includes(format)
      ? [[], ["--io"], ["--exceptions"], ["--dumps"], ["--event", "shop.Order"]]
      : [[]];
    for (const input of [INPUT, REAL])
      for (const profile of profiles)
        assert.doesNotMatch(everythingIn(format, ...profile, input), SECRET);
  });

const PLANTED = {
  message: "secret-message",
  path: "secret-file.log",
  host: "secret-host",
  address: "127.0.0.1",
  customer: "secret-customer",
  card: "4111111111111111",
  "event.state": "secret-state",
  value: "secret-setting",
};

test("a field that is named puts in its own secret, and no other", () => {
  for (const [name, secret] of Object.entries(PLANTED)) {
    // A lock has an address too, and the recording may have caught one.
    const profile = name === "address" ? ["--io"] : [];
    const texts = [
      ...["summary", "json"].map((format) => everythingIn(format, "--field", name, REAL)),
      ...["collapsed", "svg", "pprof"].map((format) =>
        everythingIn(format, ...profile, "--by", name, REAL),
      ),
    ];
    for (const text of texts)
      assert.deepEqual(
        Object.values(PLANTED).filter((planted) => text.includes(planted)),
        // The JDK gives the address as the host of a socket that was accepted.
        name === "host"
          ? [secret, PLANTED.address].filter((own) => text.includes(own) || own === secret)
          : [secret],
      );
  }
});

test("--field all puts in every field of the events that have rows", () => {
  const text = everythingIn("json", "--field", "all", REAL);
  for (const secret of Object.values(PLANTED)) assert.ok(text.includes(secret), secret);
  assert.doesNotMatch(text, /secret-(property|variable|argument)|Full thread dump/);
  assert.match(everythingIn("pprof", "--io", "--field", "all", REAL), /secret-host/);
});

test("outputs do not change with the secrets", () => {
  const pageWith = (first, second) =>
    everythingIn(
      "html",
      "--title=same",
      recording(`jdk.FileRead at=1 for=5 stack=A.a path=${first} bytesRead=1
jdk.FileRead at=9 for=5 stack=A.b path=${second} bytesRead=1`),
    ).replace(/id="part-\d+">[^<]*|\d+-test/g, "");
  assert.equal(pageWith("/a", "/b"), pageWith("/z", "/y"));
});

test("the reports say what became of each field", () => {
  const { fields } = report("--field", "customer", INPUT);
  assert.deepEqual(fields, {
    stand_ins: ["address", "host", "path"],
    put_in: ["customer"],
    folded: [],
    left_out: ["address", "message", "name", "port", "reason"],
  });
  const summary = output("-o", "summary", "--field", "customer", INPUT);
  assert.match(summary, /stand-ins: address, host, path\n.*request: customer\n.*: address, mes/);
});

test("libraries go by their base names, and a home directory is ~", () => {
  assert.equal(collapsed("-t", "-I", "libjni", INPUT)["[Reaper [~/go, -t] tid=2];A.a;libjni"], 1);
});
