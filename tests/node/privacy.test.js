// What a recording says of its machine and its user reaches no output.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { collapsed, output, recording, scratch } from "../support/program.js";

const INPUT = recording(`chunk producer=asprof
jdk.ExecutionSample state=STATE_DEFAULT stack=A.a;/home/secret-user/lib/libjni thread=Reaper%20[/home/secret-user/go,%20-t]
jdk.ExecutionSample state=STATE_DEFAULT stack=A.a;/opt/secret-place/libz!inflate
jdk.JavaExceptionThrow stack=A.a thrownClass=a/B message=secret-message
jdk.FileRead for=5 stack=A.a path=/secret-path bytesRead=1
jdk.SocketRead for=5 stack=A.a host=secret-host bytesRead=1
jdk.NativeLibrary name=/secret-jdk/libjvm.so baseAddress=4096
jdk.InitialSystemProperty key=password value=secret-property
shop.Order stack=A.a customer=secret-field`);

/** With every part of a page unpacked. */
function everythingIn(format) {
  const path = scratch("output");
  output("-o", format, ...(/collapsed|svg$/.test(format) ? ["--threads"] : []), INPUT, path);
  const text = readFileSync(path, "latin1");
  const parts = [...text.matchAll(/id="part-\d+">([^<]*)/g)];
  return text + parts.map(([, part]) => gunzipSync(Buffer.from(part, "base64"))).join("");
}

for (const format of ["html", "collapsed", "pprof", "svg", "summary", "json"])
  test(`${format} holds the code's names and no secret`, () => {
    const text = everythingIn(format);
    assert.match(text, /libjni/);
    assert.doesNotMatch(text, /secret-|hunter2/);
  });

test("libraries go by their base names, and a home directory is ~", () => {
  assert.equal(collapsed("-t", "-I", "libjni", INPUT)["[Reaper [~/go, -t] tid=2];A.a;libjni"], 1);
});
