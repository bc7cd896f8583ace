// What surrounds a service: its clients and the services that it calls. All trouble starts here, so
// the recorded JVM holds no harness. The argument is JSON:
//   traffic   { path: requests a second }; "#" in a path becomes a random number
//   clients   { path: the most requests that are open at once }; no limit for other paths
//   swing     how far the load rises and falls, as a share of it, over `period` seconds
//   trouble   { from, to, traffic, delays, begin, end }: between those seconds there is more traffic,
//             and services answer after these milliseconds; the paths `begin` and `end` are requested
import { once } from "node:events";
import { Agent, createServer, get } from "node:http";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const {
  traffic,
  clients = {},
  swing = 0.4,
  period = 23,
  trouble = {},
} = JSON.parse(process.argv[2]);
const LOOPBACK = "127.0.0.1";
const USUAL_DELAY_MS = 12;
const SLOW_START_MS = 8000;
const TICK_MS = 10;
const REPORT_MS = 5000;

const agent = new Agent({ keepAlive: true });
let isTroubled = trouble.from === undefined;
let [latencies, failed] = [[], 0];
const open = {};

function answer(request, response) {
  const delay = (isTroubled && trouble.delays?.[request.url.split("/")[1]]) || USUAL_DELAY_MS;
  setTimeout(() => response.end('{"status":"ok"}'), delay * (0.7 + 0.6 * Math.random()));
}

function send(port, template) {
  open[template] ??= 0;
  if (open[template] >= clients[template]) return;
  const path = template.replaceAll("#", () => Math.floor(Math.random() * 1e6));
  const start = performance.now();
  const finish = (isGood) => {
    open[template]--;
    failed += !isGood;
    latencies.push(performance.now() - start);
  };
  open[template]++;
  get({ host: LOOPBACK, port, path, agent }, (response) =>
    response.resume().on("end", () => finish(response.statusCode === 200)),
  ).on("error", () => finish(false));
}

/** Arrivals do not wait for answers. They start slowly, as behind a load balancer. */
function sendLoad(port) {
  const [start, phase] = [performance.now(), Math.random()];
  let last = start;
  setInterval(() => {
    const now = performance.now();
    const level = 1 + swing * Math.sin(2 * Math.PI * (phase + (now - start) / 1000 / period));
    const admitted = Math.min(1, ((now - start) / SLOW_START_MS) ** 2);
    const seconds = (admitted * level * (now - last)) / 1000;
    last = now;
    const gap = (rate) => -Math.log(1 - Math.random()) / rate;
    for (const [path, rate] of Object.entries({ ...traffic, ...(isTroubled && trouble.traffic) }))
      for (let at = gap(rate); at < seconds; at += gap(rate)) send(port, path);
  }, TICK_MS);
}

function report() {
  const waiting = Object.values(open).reduce((a, b) => a + b, 0);
  latencies.sort((a, b) => a - b);
  const at = (share) => Math.round(latencies[Math.floor(share * latencies.length)] ?? 0);
  console.log(
    `load done=${latencies.length} p50=${at(0.5)} p99=${at(0.99)} failed=${failed} open=${waiting}`,
  );
  [latencies, failed] = [[], 0];
}

async function causeTrouble(port) {
  await sleep(trouble.from * 1000);
  isTroubled = true;
  console.log(`TRUTH from=${Date.now()}`);
  for (const path of trouble.begin ?? []) send(port, path);
  if (trouble.to === undefined) return;
  await sleep((trouble.to - trouble.from) * 1000);
  isTroubled = false;
  console.log(`TRUTH to=${Date.now()}`);
  for (const path of trouble.end ?? []) send(port, path);
}

const downstream = createServer({ keepAliveTimeout: 60_000 }, answer).listen(0, LOOPBACK);
await once(downstream, "listening");
console.log(downstream.address().port);
for await (const line of createInterface(process.stdin)) {
  const [, port] = line.match(/^READY (\d+)/) ?? [];
  if (!port) continue;
  sendLoad(port);
  setInterval(report, REPORT_MS);
  if (trouble.from !== undefined) causeTrouble(port);
}
process.exit();
