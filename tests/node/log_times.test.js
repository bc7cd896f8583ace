// Reading the time in a line from a log.
import assert from "node:assert/strict";
import { test } from "node:test";
import { model } from "../support/model.js";

const at = (text) => Date.parse(`${text}Z`);
const span = (from, to) => [at(from), at(to)];
const source = (name, recorded, more) => ({ name, recorded, shift: 0, started: 0, ...more });

/** 26 hours, so that 16:45:30 is in it twice. */
const LONG = span("2027-01-02T16:00", "2027-01-03T18:00");
const APP = source("app", [LONG], { started: at("2027-01-03T16:00") });
const SECOND = at("2027-01-03T16:45:30");
const EXACT = SECOND + 123;

function find(text, { sources = [APP], zone = "utc", hidden } = {}) {
  const axis = model.hull(model.union(sources.flatMap(({ recorded }) => recorded)));
  const clock = new model.Clock(zone, axis);
  return new model.TimeFinder({ axis, sources }, clock, (id) => id !== hidden).find(text);
}

function outcome(key, text, options) {
  const { fault, destinations } = find(text, options);
  return fault ?? destinations.map((destination) => destination[key]);
}
const times = (text, options) => outcome("time", text, options);
const labels = (text, options) => outcome("label", text, options);

const WHOLE_SECONDS = {
  "java.util.Date": "Sun Jan 03 16:45:30 UTC 2027",
  "java.util.Date in Singapore": "Mon Jan 04 00:45:30 SGT 2027",
  "java.util.Date with an offset": "Sun Jan 03 19:45:30 GMT+03:00 2027",
  "JavaScript's Date": "Sun Jan 03 2027 17:45:30 GMT+0100 (Central European Standard Time)",
  "java.util.logging": "Jan 03, 2027 4:45:30 PM org.example.Shop order",
  "java.util.logging since JDK 20": "Jan 03, 2027 4:45:30\u202fPM org.example.Shop order",
  "a long date": "January 3, 2027 at 4:45:30 p.m. UTC",
  Spark: "27/01/03 16:45:30 INFO DAGScheduler: Job 3 finished",
  syslog: "Jan  3 16:45:30 host app[17]: slow",
  "syslog from a host named like a zone": "<34>Jan  3 16:45:30 west app[17]: slow",
  German: "03.01.2027 16:45:30",
  American: "1/3/2027 4:45:30 pm",
  "Apache's access log": '10.0.0.1:10 - - [03/Jan/2027:11:45:30 -0500] "GET /"',
  "the same from IPv6": '2001:db8::10:20:30 - - [03/Jan/2027:16:45:30 +0000] "GET /"',
  HTTP: "Date: Sun, 03 Jan 2027 16:45:30 GMT",
  "Go's log": "2027/01/03 16:45:30 main.go:12: slow",
  "basic ISO": "dump-20270103T164530Z.hprof",
  "GMT+1": "2027-01-03 17:45:30 GMT+1",
  "UTC+5:30": "2027-01-03 22:15:30 UTC+5:30",
  "a zone's name": "2027-01-04 01:45:30 Asia/Tokyo",
  "12 AM": "2027-01-04 12:45:30 AM HKT",
  "12 PM": "2027-01-03 12:45:30 PM -04",
  "a number that is no offset": "2027-01-03 16:45:30 +12ms slow",
  "an id first": "req=1798927530 2027-01-03 16:45:30 slow",
  "a duration first": "took 12:34 at 2027-01-03 16:45:30",
  "epoch seconds": "1798994730",
  logfmt: 'level=warn msg="due 2027-01-02 20:00:00" time="2027-01-03T16:45:30Z"',
  "from the start": "+1d 45m 30s",
  "as the page writes it": "+24:45:30",
};

const MILLISECONDS = {
  ISO: "2027-01-03T16:45:30.123Z",
  ZonedDateTime: "2027-01-03T17:45:30.123456789+01:00[Europe/Paris]",
  log4j: "2027-01-03 16:45:30,123 WARN slow request took 12:34",
  "log4j's DATE": "03 Jan 2027 16:45:30,123 WARN",
  "a level first": "WARN  [main] 2027-01-03 16:45:30,123 GCInspector.java:282",
  "Spring Boot": "2027-01-03T11:45:30.123-05:00  INFO 17 --- [main] o.e.Shop",
  Tomcat: "03-Jan-2027 16:45:30.123 WARNING report for 2027-01-02 20:00:00",
  WebSphere: "[1/3/27 16:45:30:123 UTC] 0000004a SystemOut O",
  "WebSphere in New York": "[1/3/27 11:45:30:123 EST] 0000004a SystemOut O",
  WebLogic: "####<Jan 3, 2027 4:45:30,123 PM UTC> <Info>",
  "syslog of RFC 5424": "<165>1 2027-01-03T16:45:30.123Z host app",
  "Apache's error log": "[Sun Jan 03 16:45:30.123456 2027] [core:error]",
  Redis: "17:M 03 Jan 2027 16:45:30.123 * Ready",
  Kibana: "Jan 3, 2027 @ 16:45:30.123",
  glog: "I0103 16:45:30.123456      17 server.go:12] slow",
  "glog with a year": "E20270103 16:45:30.123456 17 server.cc:12] slow",
  logcat: "01-03 16:45:30.123  1702  2395 D Shop: slow",
  "Go's Time": "2027-01-03 17:45:30.123456 +0100 CET m=+0.000012",
  "GC with a time": "[2027-01-03T17:45:30.123+0100][12.345s][info][gc] GC(3) Pause Young",
  "GC with an uptime": "[2730.123s][info][gc] GC(3) Pause Young 12.345ms",
  "GC with uptimemillis": "[2730123ms][info][gc] GC(3)",
  "GC with timemillis": "[1798994730123ms][info][gc] GC(3)",
  "GC of JDK 8": "2730.123: [GC (Allocation Failure) 0.0123 secs]",
  "GC of JDK 8 with a date": "2027-01-03T16:45:30.123+0000: 12.345: [GC",
  "epoch milliseconds": "1798994730123 due at 03:00:00",
  "epoch microseconds": "1798994730123456",
  "epoch nanoseconds": "1798994730123456789",
  auditd: "type=SYSCALL msg=audit(1798994730.123:42): arch=c000003e",
  "JSON with a number": '{"timestamp":1798994730123,"message":"at 03:00"}',
  "JSON with the message first":
    '{"message":"2027-01-02 20:00:00","@timestamp":"2027-01-03T16:45:30.123Z"}',
  "JSON with other times": '{"time":"12ms","order":{"ts":1798927530},"ts":1798994730.1234}',
  "JSON in a message": '{"msg":"{\\"ts\\":1798927530}","time":"2027-01-03T16:45:30.123Z"}',
  "JSON cut short": '{"msg": "03:00:00", "timeMillis": 1798994730123, "stack": "java.la',
  "log4j's JSON":
    '{"message":"03:00:00","instant":{"epochSecond":1798994730,"nanoOfSecond":123000000}}',
  MongoDB: '{"t":{"$date":"2027-01-03T16:45:30.123+00:00"},"s":"I"}',
  "several lines": "\n2027-01-03 16:45:30.123 ERROR\n2027-01-03 16:45:31.000 INFO",
  "from the end": "-4469.877s",
};

for (const [lines, time] of [
  [WHOLE_SECONDS, SECOND],
  [MILLISECONDS, EXACT],
])
  for (const [format, line] of Object.entries(lines))
    test(`a time is read from ${format}`, () => assert.deepEqual(times(line), [time]));

test("a time without a zone is in the chosen one, and the reading says so", () => {
  const zone = "Asia/Tokyo";
  assert.deepEqual(times("2027-01-04 01:45:30", { zone }), [SECOND]);
  assert.deepEqual(labels("Jan  4 01:45:30", { zone }), [
    "2027-01-04 01:45:30 Asia/Tokyo (UTC+09:00)",
  ]);
  assert.deepEqual(labels("2027-01-03T16:45:30.123Z", { zone }), [
    "2027-01-03 16:45:30.123 UTC, here 01:45:30.123",
  ]);
});

test("recorded time decides between readings, and all that are left are offered", () => {
  assert.deepEqual(times("10:05:30\u202fpm"), [at("2027-01-02T22:05:30")]);
  assert.deepEqual(times("16:45:30.123 [main] report for 2027-01-02"), [EXACT - 864e5, EXACT]);
  assert.deepEqual(times("2027-01-03 22:15:30 IST"), [SECOND]);
  assert.deepEqual(labels("2027-01-03 12:00:00 IST"), [
    "2027-01-03 12:00:00 IST in India (UTC+05:30), here 06:30:00",
    "2027-01-03 12:00:00 IST in Israel (UTC+02:00), here 10:00:00",
    "2027-01-03 12:00:00 IST in Ireland (UTC+01:00), here 11:00:00",
  ]);
  const sources = [source("winter", [span("2026-12-30T00:00", "2027-03-02T00:00")])];
  assert.deepEqual(times("1/3/27 16:45:30", { sources }), [SECOND, at("2027-03-01T16:45:30")]);
  assert.deepEqual(times("Dec 31 23:00:00", { sources }), [at("2026-12-31T23:00")]);
});

test("autumn's repeated hour has two readings, and spring's skipped hour none", () => {
  const options = {
    sources: [source("year", [span("2026-01-01T00:00", "2027-01-01T00:00")])],
    zone: "Europe/Paris",
  };
  assert.deepEqual(labels("2026-10-25 02:30:00", options), [
    "2026-10-25 02:30:00 Europe/Paris (UTC+02:00)",
    "2026-10-25 02:30:00 Europe/Paris (UTC+01:00)",
  ]);
  assert.match(times("2026-03-29 02:30:00", options), /the clocks skipped that hour/);
});

test("where times count from the start, a bare one can too", () => {
  const sources = [source("short", [[SECOND, SECOND + 20_000]])];
  assert.deepEqual(times("0:00:06.840", { sources, zone: "start" }), [SECOND + 6840]);
});

test("an aligned source is looked up by its own clock", () => {
  const shift = -10 * 864e5;
  const sources = [APP, source("later", [LONG], { shift, started: APP.started - shift + 1000 })];
  assert.deepEqual(times("2027-01-13 16:45:30", { sources }), [SECOND]);
  assert.deepEqual(times("[2730.123s]", { sources }), [EXACT, EXACT + 1000]);
  assert.match(
    times("2027-01-13 19:00:00", { sources }),
    /after later ends, at 2027-01-13 18:00:00\./,
  );
});

test("a time that cannot be shown gets its true reason", () => {
  const next = source("next", [span("2027-01-05T00:00", "2027-01-05T01:00")]);
  const reasons = [
    ["2027-01-05 00:30:00", 1, /in next, which the source filter hides\.$/],
    ["[12.345s]", 0, /JVM's start, and next does not say when that was\.$/],
    ["[999999.345s]", 1, /after app ends/],
    ["2027-01-04T12:00Z", -1, /gap .* from 2027-01-03 18:00:00 to 2027-01-05 00:00:00\.$/],
    ["02.01.2027 12:00", -1, /as 2027-01-02 12:00:00 UTC\. That is before .* zone right\?$/],
    ["2027-01-05T01:00:00Z", -1, /after the recording ends/],
    ["2027-02-30 16:45:30", -1, /no such date/],
    ["Sun Jan 03 16:45:30 XYZT 2027", -1, /zone XYZT is unknown/],
    ...["", "404", "no time here", "+999999999d", "25:61:00"].map((text) => [
      text,
      -1,
      /no time in/,
    ]),
  ];
  for (const [text, hidden, reason] of reasons)
    assert.match(times(text, { sources: [APP, next], hidden }), reason, text);
});
