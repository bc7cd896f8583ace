// The test half: three services that no detector is tuned on. Their troubles come from outside, as
// traffic, a slow partner or a feature flag, in the steps that rig/Rig.java plays.
import { SCRATCH } from "../../../tests/support/program.js";

export const jars = [
  "org.eclipse.jetty:jetty-server:12.1.15",
  "io.undertow:undertow-core:2.4.4.Final",
  "org.apache.commons:commons-dbcp2:2.14.0",
  "org.apache.httpcomponents.client5:httpclient5:5.6.5",
  "com.fasterxml.jackson.core:jackson-databind:2.21.7",
  "com.github.ben-manes.caffeine:caffeine:3.2.0",
  "com.h2database:h2:2.5.252",
  "org.apache.kafka:kafka_2.13:4.4.0",
  "org.apache.kafka:kafka-clients:4.4.0",
  "org.slf4j:slf4j-api:2.0.20",
  "org.slf4j:slf4j-nop:2.0.20",
  "tools.profiler:async-profiler:4.5",
];

const SERVICES = {
  booking: {
    main: "com.harbor.booking.BookingServer",
    traffic: { "/search": 25, "/guest": 10, "/book": 12 },
  },
  media: {
    main: "io.lumen.media.MediaServer",
    traffic: { "/asset": 20, "/playlist": 12, "/play": 15, "/download": 1.5 },
  },
  ingest: { main: "net.meterworks.ingest.Pipeline", traffic: { kWh: 70, m3: 20 } },
};
const RIG = [
  ...["java", "-Xmx300m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"],
  ...[`-Djava.io.tmpdir=${SCRATCH}`, "-cp", `${SCRATCH}/classes:${SCRATCH}/jars/*`, "rig.Rig"],
];
const [G1, PARALLEL, Z] = ["-XX:+UseG1GC", "-XX:+UseParallelGC", "-XX:+UseZGC"];
const [TRACING, CHUNKS] = ["-Dtracing=true", "-Dsnapshots=14"];
const VIRTUAL = [
  "-Dvirtual=true",
  "-Dconnections=400",
  "-Djdk.pollerMode=1",
  "--enable-native-access=ALL-UNNAMED",
];
const WARM = 15;
// The optimising compiler takes more CPU than the services do, so most runs go without it.
const C2 = "-XX:TieredStopAtLevel=4";
const RECORDED_SECONDS = 45;

let seeds = 0;

/** `during` is "FROM TO" for the steps of `cause`, and the truth's time; without it they always hold. */
function run(name, jdk, flags, { warm, during, cause = [], ...truth } = {}) {
  const service = name.split("-")[0];
  const { main, traffic } = SERVICES[service];
  const steps = [
    ...Object.entries(traffic).map(([path, rate]) => `0 end traffic ${path} ${rate}`),
    ...[...cause, ...(during ? ["trouble"] : [])].map((step) => `${during ?? "0 end"} ${step}`),
  ];
  const chunks = flags.includes(CHUNKS) ? ",chunktime=14s" : "";
  return {
    name,
    main,
    flags: ["-Xmx256m", "-XX:TieredStopAtLevel=1", ...flags],
    jdk,
    asprof: `event=ctimer,interval=10ms,wall=50ms,alloc=512k,lock=10ms${chunks}`,
    warm,
    seconds: (warm ?? 0) + RECORDED_SECONDS,
    helper: [...RIG, service, String(++seeds), ...steps],
    truth,
  };
}

const faults = [
  run("booking-01", "default", [G1], {
    warm: WARM,
    during: "32 46",
    cause: ["traffic /occupancy 5"],
    kinds: "pool-exhaustion",
    culprit: "sumNightsByRegion",
  }),
  run("booking-02", "profile", [PARALLEL, TRACING], {
    warm: WARM,
    cause: ["traffic /book?party=110 0.6"],
    kinds: "slow-requests",
    culprit: "loadCompanions",
  }),
  run("booking-03", "default", [Z, C2], {
    during: "24 end",
    cause: ["flag night-audit"],
    kinds: "deadlock",
    culprit: "assignRoom|nightAudit",
    asprof: { kinds: "deadlock|stuck-threads" },
  }),
  run("booking-04", "profile", [G1, "-Xmn24m"], {
    warm: WARM,
    cause: ["flag price-alerts"],
    kinds: "memory-leak",
    culprit: "watchPrices",
    // Its samples do not say what survives.
    asprof: { culprit: "-" },
  }),
  run("booking-05", "default", [PARALLEL, "-Dhotels=900000", TRACING], {
    warm: WARM,
    during: "28 end",
    cause: ["traffic /voucher 0.5"],
    kinds: "explicit-gc",
    culprit: "dropPageImages",
  }),
  run("booking-06", "profile", [Z], {
    warm: WARM,
    cause: ["clients /invoice 10"],
    kinds: "bottleneck",
    culprit: "nextGaplessNumber",
  }),
  run("booking-07", "default", [G1, C2, CHUNKS], {
    warm: WARM,
    during: "36 end",
    cause: ["flag personal-prices"],
    kinds: "shift",
    culprit: "priceForVisitor",
  }),
  run("booking-08", "default", [PARALLEL], {
    during: "12 end",
    cause: ["flag text-messages"],
    kinds: "thread-leak",
    culprit: "confirmByText",
    // It does not record who starts a thread.
    asprof: { culprit: "-" },
  }),
  run("media-01", "profile", [Z, C2, TRACING], {
    during: "25 end",
    cause: ["delay /licence 1500"],
    kinds: "pool-exhaustion",
    culprit: "requestLicence",
  }),
  run("media-02", "default", [G1, C2, TRACING], {
    warm: WARM,
    cause: ["traffic /playlist?tracks=11000 0.6"],
    kinds: "slow-requests",
    culprit: "dropDuplicates",
  }),
  run("media-03", "default", [PARALLEL], {
    warm: WARM,
    during: "38 end",
    cause: ["once /rename?from=7001&to=7001"],
    kinds: "runaway-thread",
    culprit: "followRenames",
  }),
  run("media-04", "profile", [G1, ...VIRTUAL], {
    warm: WARM,
    during: "30 48",
    cause: ["flag subtitles"],
    kinds: "pinning",
    culprit: "compareLanguages|chooseTrack",
    // It has no pinning event, only carriers that wait.
    asprof: { kinds: "pinning|stall|io-wait" },
  }),
  run("media-05", "default", [Z, CHUNKS], {
    during: "14 end",
    cause: ["flag new-codec"],
    kinds: "stuck-threads",
    culprit: "awaitRendition",
  }),
  run("media-06", "profile", [Z, "-Xmx160m"], {
    warm: WARM,
    during: "32 46",
    cause: ["clients /thumbnail 5"],
    kinds: "allocation-stall",
    culprit: "decodeFullSize",
    // It has no event for a stall.
    asprof: { kinds: "allocation-stall|allocation-spike|gc-thrashing" },
  }),
  run("media-07", "default", [G1, "-Xmn16m"], {
    warm: WARM,
    cause: ["flag custom-themes"],
    kinds: "memory-leak",
    // It records nothing of metaspace.
    asprof: false,
  }),
  run("ingest-01", "profile", [Z, C2], {
    during: "22 end",
    cause: ["flag period-seconds 0"],
    kinds: "runaway-thread",
    culprit: "advancePast",
  }),
  run("ingest-02", "profile,jdk.ThreadDump#period=20s", [G1], {
    warm: WARM,
    during: "33 end",
    cause: ["flag exact-checkpoints"],
    kinds: "deadlock",
    culprit: "Windows\\.(accumulate|copy)",
    asprof: { kinds: "deadlock|stuck-threads" },
  }),
  run(
    "ingest-03",
    "profile",
    [PARALLEL, "-Xms192m", "-Xmx192m", "-Xmn5m", "-XX:-UseAdaptiveSizePolicy"],
    {
      warm: WARM,
      during: "30 48",
      cause: ["flag replay"],
      kinds: "gc-thrashing",
      culprit: "loadHistory|keepHistory",
    },
  ),
  run("ingest-04", "profile", [PARALLEL, C2, "-Xmn8m"], {
    warm: WARM,
    during: "27 end",
    cause: ["flag forecast-steps 300"],
    kinds: "safepoint",
    culprit: "simulateDemand",
    // Without its ttsp option it has no event for a safepoint.
    asprof: { kinds: "safepoint|stall" },
  }),
  run("ingest-05", "profile", [G1], {
    during: "24 end",
    cause: ["flag spot-prices"],
    kinds: "shift",
    culprit: "quoteSpotPrice",
  }),
  run("ingest-06", "default", [PARALLEL, CHUNKS], {
    warm: WARM,
    during: "30 end",
    cause: ["once therm"],
    kinds: "stuck-threads",
    culprit: "Archive\\.(enqueue|uploadBatches)",
  }),
  run("ingest-07", "default", [G1, C2], {
    warm: WARM,
    cause: ["flag vendor-formats"],
    kinds: "bottleneck",
    culprit: "guessFormat",
  }),
];

const pod = (number, rest) => run(`media-pod${number}`, "profile", [G1], { warm: WARM, ...rest });
const release = (name, rest) =>
  run(`booking-${name}`, "profile", [G1, TRACING], { warm: WARM, ...rest });
// These show their trouble only beside their peers, so they are no cases by themselves.
const UNJUDGED = { jdk: false, asprof: false };
const peers = [
  ...[1, 2, 3].map((number) => pod(number)),
  pod(4, { cause: ["flag paranoid-reads"], ...UNJUDGED }),
  release("old"),
  release("same"),
  release("new", { cause: ["flag contract-checks"], ...UNJUDGED }),
];

const healthy = [
  run("booking-h1", "default", [G1, C2]),
  run("booking-h2", "profile", [PARALLEL, CHUNKS]),
  run("booking-h3", "default", [Z, TRACING, CHUNKS]),
  run("booking-h4", "default", [PARALLEL, TRACING], { warm: WARM }),
  run("booking-h5", "profile", [Z, C2, CHUNKS], { warm: WARM }),
  run("media-h1", "default", [PARALLEL, C2, TRACING, CHUNKS]),
  run("media-h2", "profile", [Z, C2]),
  run("media-h3", "default", [G1, ...VIRTUAL, CHUNKS]),
  run("media-h4", "default", [Z, TRACING, CHUNKS], { warm: WARM }),
  run("ingest-h1", "default", [G1, C2, CHUNKS]),
  run("ingest-h2", "profile", [PARALLEL, C2, TRACING]),
  run("ingest-h3", "profile", [Z, CHUNKS]),
  run("ingest-h4", "default", [PARALLEL, CHUNKS], { warm: WARM }),
  run("ingest-h5", "profile", [G1, TRACING, CHUNKS], { warm: WARM }),
  run("ingest-h6", "default", [Z], { warm: WARM }),
];

export const runs = [...faults, ...peers, ...healthy];

const pods = (...numbers) => numbers.map((number) => `media-pod${number}`);
export const combined = [
  { name: "fleet-a", runs: pods(1, 4, 2, 3), kinds: "outlier-source", culprit: "verifySegments" },
  { name: "fleet-b", runs: pods(1, 2, 3), kinds: "no-outlier-source" },
  {
    name: "release-a",
    runs: ["booking-old", "booking-new"],
    diff: true,
    kinds: "regression",
    culprit: "checkContract",
  },
  { name: "release-b", runs: ["booking-old", "booking-same"], diff: true, kinds: "no-regression" },
];
