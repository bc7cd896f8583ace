// The half that the detectors are tuned on. record.js describes the fields, world.js the trouble.
export const jars = [
  "org.springframework.boot:spring-boot-starter-web:3.5.16",
  "org.springframework.boot:spring-boot-starter-jdbc:3.5.16",
  "com.h2database:h2:2.5.252",
  "io.netty:netty-codec-http:4.2.21.Final",
  "tools.profiler:async-profiler:4.5",
];

const [G1, PARALLEL, ZGC] = ["-XX:+UseG1GC", "-XX:+UseParallelGC", "-XX:+UseZGC"];
const ASPROF = "event=ctimer,wall=50ms,alloc,lock";
const CHUNKS = {
  jvm: ["-XX:FlightRecorderOptions=maxchunksize=1M"],
  asprof: `${ASPROF},chunktime=10s`,
};
const WARM = { warm: 12, seconds: 55 };

const service = (main, usualTraffic, usualJvm) => (name, gc, jdk, options, truth) => {
  const {
    jvm = [],
    heap = 256,
    features = "",
    traffic,
    clients,
    swing,
    period,
    trouble,
    ...rest
  } = options;
  const world = { traffic: { ...usualTraffic, ...traffic }, clients, swing, period, trouble };
  const flags = [gc, `-Xmx${heap}m`, `-Dflags=${features}`, ...usualJvm, ...jvm];
  const helper = ["node", "world.js", JSON.stringify(world)];
  return { name, main, flags, jdk, asprof: ASPROF, seconds: 45, helper, truth, ...rest };
};

// C2 would spend most of a short run compiling Spring.
const shop = service(
  "com.acme.shop.ShopApplication",
  {
    "/products/#": 20,
    "/search/#": 3,
    "/checkout/#": 5,
    "/shipping/#": 4,
    "/accounts/#": 4,
    "/recommendations/#": 4,
    "/invoices/#": 2,
    "/tracking/#": 1,
  },
  ["-XX:TieredStopAtLevel=1"],
);
const gateway = service(
  "com.acme.gateway.Gateway",
  { "/quotes/#": 50, "/orders/#": 20, "/risk/20000": 5, "/fix/8=FIX,35=D,": 2 },
  [],
);

const toggled = (flag) => ({ begin: [`/flags/${flag}`], end: [`/flags/${flag}`] });

const faults = [
  shop(
    "pool-hikari",
    G1,
    "profile",
    { features: "tracing", trouble: { from: 20, to: 32, delays: { payments: 2000 } } },
    { kinds: "pool-exhaustion", culprit: "authorizePayment" },
  ),
  shop(
    "pool-semaphore",
    PARALLEL,
    "default",
    { ...WARM, traffic: { "/shipping/#": 10 }, trouble: { from: 33, delays: { customs: 2500 } } },
    { kinds: "pool-exhaustion", culprit: "estimateCustoms" },
  ),
  shop(
    "pool-workers",
    ZGC,
    "profile",
    { traffic: { "/invoices/#": 8 }, trouble: { from: 18, to: 32, delays: { signer: 700 } } },
    { kinds: "pool-exhaustion", culprit: "stampSignature" },
  ),
  shop(
    "slow-teams",
    G1,
    "profile",
    { ...WARM, features: "tracing,teams", traffic: { "/accounts/#": 20 } },
    { kinds: "slow-requests", culprit: "loadTeamMembers" },
  ),
  gateway(
    "slow-books",
    PARALLEL,
    "default",
    { features: "tracing,deep-books" },
    { kinds: "slow-requests", culprit: "rebuildFromJournal" },
  ),
  shop(
    "shift-cpu",
    G1,
    "default",
    { trouble: { from: 24, ...toggled("promotions") } },
    { kinds: "shift", culprit: "applyPromotions" },
  ),
  shop(
    "shift-downstream",
    ZGC,
    "profile",
    {
      ...WARM,
      traffic: { "/recommendations/#": 12 },
      trouble: { from: 28, delays: { recommender: 350 } },
    },
    { kinds: "shift", culprit: "fetchRecommendations" },
  ),
  shop(
    "runaway-cycle",
    PARALLEL,
    "profile",
    { trouble: { from: 28, begin: ["/move/sale/sale"] } },
    { kinds: "runaway-thread", culprit: "breadcrumbDepth" },
  ),
  gateway(
    "runaway-parser",
    G1,
    "default",
    { ...CHUNKS, trouble: { from: 27, begin: ["/fix/8=FIX,35=D,55=ACME"] } },
    { kinds: "runaway-thread", culprit: "countFields" },
  ),
  shop(
    "deadlock-monitors",
    G1,
    "default",
    { trouble: { from: 25, begin: ["/returns/#"], delays: { refunds: 1200 } } },
    {
      kinds: "deadlock",
      culprit: "Inventory\\.(reserve|restock)",
      asprof: { kinds: "deadlock|stuck-threads" },
    },
  ),
  gateway(
    "deadlock-locks",
    ZGC,
    "profile,jdk.ThreadDump#period=15s",
    { ...WARM, trouble: { from: 30, begin: ["/cancel/#"], delays: { cancellations: 400 } } },
    {
      kinds: "deadlock",
      culprit: "Orders\\..*(cancel|updateExposure)",
      asprof: { kinds: "deadlock|stuck-threads" },
    },
  ),
  shop(
    "stuck-read",
    PARALLEL,
    "profile",
    { traffic: { "/tracking/#": 1.5 }, trouble: { from: 20, delays: { warehouse: 1e6 } } },
    { kinds: "stuck-threads", culprit: "locateParcel" },
  ),
  shop(
    "leak-heap",
    G1,
    "profile",
    { heap: 144, features: "history", traffic: { "/products/#": 30 } },
    { kinds: "memory-leak", culprit: "recordHistory|renderTiles" },
  ),
  gateway(
    "leak-metaspace",
    G1,
    "default",
    { heap: 128, jvm: ["-Xmn16m"], traffic: { "/alerts/#": 20 } },
    { kinds: "memory-leak", asprof: false },
  ),
  shop(
    "thrashing",
    PARALLEL,
    "default",
    {
      heap: 128,
      jvm: ["-Xms128m", "-Xmn24m", "-XX:-UseAdaptiveSizePolicy"],
      trouble: { from: 20, to: 35, begin: ["/export/920000/15"] },
    },
    { kinds: "gc-thrashing" },
  ),
  shop(
    "explicit-gc",
    G1,
    "default",
    { trouble: { from: 15, traffic: { "/labels/#": 0.6 } } },
    { kinds: "explicit-gc", culprit: "freeImageMemory" },
  ),
  gateway(
    "allocation-stall",
    ZGC,
    "profile",
    {
      heap: 64,
      clients: { "/history/400000": 2 },
      trouble: { from: 22, to: 32, traffic: { "/history/400000": 4 } },
    },
    {
      kinds: "allocation-stall",
      culprit: "replayTicks",
      asprof: { kinds: "allocation-stall|gc-thrashing" },
    },
  ),
  shop(
    "pinning",
    G1,
    "profile",
    {
      // Pollers that are virtual threads would need a carrier too, and the JVM would hang for ever.
      jvm: ["-Djdk.pollerMode=1"],
      args: ["--spring.threads.virtual.enabled=true"],
      trouble: { from: 20, to: 33, traffic: { "/tenants/#": 1.5 }, delays: { taxes: 1500 } },
    },
    { kinds: "pinning", culprit: "downloadTaxTable", asprof: { kinds: "pinning|stall" } },
  ),
  shop(
    "thread-leak",
    PARALLEL,
    "default",
    { features: "mail", traffic: { "/checkout/#": 9 } },
    { kinds: "thread-leak", jdk: { culprit: "sendConfirmation" } },
  ),
  gateway(
    "convoy",
    G1,
    "profile",
    {
      features: "journal",
      clients: { "/orders/#": 12 },
      swing: 0.1,
      traffic: { "/orders/#": 60 },
      trouble: { delays: { replica: 25 } },
    },
    { kinds: "bottleneck", culprit: "appendToJournal" },
  ),
  shop(
    "exception-storm",
    PARALLEL,
    "profile",
    {
      ...WARM,
      features: "campaigns",
      traffic: {
        "/products/#": 40,
        "/checkout/#": 0.5,
        "/shipping/#": 0.5,
        "/accounts/#": 0.5,
        "/recommendations/#": 0.5,
        "/invoices/#": 0.2,
        "/tracking/#": 0.2,
      },
    },
    { kinds: "bottleneck", culprit: "parseExpiry" },
  ),
  gateway(
    "safepoint",
    PARALLEL,
    "profile",
    {
      jvm: ["-Xmn6m"],
      clients: { "/risk/300000000": 1 },
      trouble: {
        from: 20,
        to: 38,
        begin: ["/risk/300000000"],
        traffic: { "/risk/300000000": 0.3 },
      },
    },
    { kinds: "safepoint", culprit: "simulatePaths|valueAtRisk" },
  ),
  shop(
    "lock-reload",
    ZGC,
    "default",
    {
      features: "tracing",
      trouble: { from: 26, to: 30, begin: ["/rates"], delays: { forex: 3000 } },
    },
    { kinds: "lock-contention", culprit: "reloadExchangeRates|exchangeRate" },
  ),
];

// Healthy or not, these differ only from their peers.
const peers = [
  gateway("pod1", G1, "profile", {}),
  gateway("pod2", G1, "profile", { traffic: { "/quotes/#": 65, "/orders/#": 26 } }),
  gateway("pod3", G1, "profile", { features: "wire-trace" }, false),
  gateway("pod4", G1, "profile", { traffic: { "/quotes/#": 40, "/orders/#": 16 } }),
  shop("release1", G1, "default", { ...WARM, features: "tracing" }),
  shop("release1-busier", G1, "default", {
    ...WARM,
    features: "tracing",
    traffic: {
      "/products/#": 30,
      "/search/#": 4.5,
      "/checkout/#": 7.5,
      "/shipping/#": 6,
      "/accounts/#": 6,
      "/recommendations/#": 6,
      "/invoices/#": 3,
      "/tracking/#": 1.5,
    },
  }),
  shop("release2", G1, "default", { ...WARM, features: "tracing,fuzzy-search" }, false),
];

const healthy = [
  shop("ok-warm-up", G1, "profile", { jvm: ["-XX:TieredStopAtLevel=4"] }),
  shop("ok-cache", G1, "profile", {
    heap: 160,
    features: "page-cache",
    traffic: { "/products/#": 30 },
  }),
  shop("ok-jobs", PARALLEL, "default", { ...CHUNKS, features: "jobs,tracing" }),
  shop("ok-swings", ZGC, "profile", { ...WARM, ...CHUNKS, swing: 0.85, period: 30 }),
  shop("ok-virtual", G1, "default", {
    args: ["--spring.threads.virtual.enabled=true"],
    features: "jobs",
  }),
  gateway("ok-gateway-swings", ZGC, "default", {
    ...CHUNKS,
    features: "tracing",
    swing: 0.8,
    period: 15,
  }),
  gateway("ok-gateway-tide", PARALLEL, "profile", { ...WARM, swing: 0.6, period: 90 }),
];

export const runs = [...faults, ...peers, ...healthy];

export const combined = [
  {
    name: "pods",
    runs: ["pod1", "pod2", "pod3", "pod4"],
    kinds: "outlier-source",
    culprit: "archivePayload",
  },
  { name: "good-pods", runs: ["pod1", "pod2", "pod4"], kinds: "no-outlier-source" },
  {
    name: "pod1-against-pod3",
    runs: ["pod1", "pod3"],
    diff: true,
    kinds: "regression",
    culprit: "archivePayload",
  },
  { name: "pod1-against-pod2", runs: ["pod1", "pod2"], diff: true, kinds: "no-regression" },
  {
    name: "releases",
    runs: ["release1", "release2"],
    diff: true,
    kinds: "regression",
    culprit: "rankByLikeness|foldAccents",
  },
  {
    name: "same-release",
    runs: ["release1", "release1-busier"],
    diff: true,
    kinds: "no-regression",
  },
];
