// The page that is made without flags: what requests, busy time, fields and findings cost in it.
import { basename } from "node:path";
import { report, scratch } from "../../tests/support/program.js";
import { measure, megabytes, OURS, printHead, printRow, seconds, typical } from "./measure.js";
import { inOurPage, longestFreeze, timeFragment, timeOpening } from "./tab.js";

/** In this order; nothing where the input lacks what one needs. */
function actionsFor(input) {
  const { requests: [request] = [], findings: [finding] = [] } = report(input);
  const slow = `profile=requests&latency=${request?.p99_ms},&base=fast`;
  return {
    "The first finding": finding?.fragment,
    "The Busy tab": "profile=busy",
    "Its lanes": "profile=busy&view=threads",
    "Its split by activity": "profile=busy&split=activity",
    "Its filter by activity": "profile=busy&where=activity=running",
    "The Requests tab": request && "profile=requests",
    "The slowest 1% against the rest": request && slow,
    "One name's requests": request && `profile=requests&where=request=${request.name}`,
  };
}

function drive(path, actions) {
  return inOurPage(path, async (tab, memory) => {
    const results = { "Until the first view is drawn": (await timeOpening(tab)).open };
    for (const [title, fragment] of Object.entries(actions))
      results[title] = fragment ? await timeFragment(tab, fragment) : 0;
    return { ...results, "Longest freeze": await longestFreeze(tab), memory: await memory() };
  });
}

export async function measureActions(inputs, runs) {
  const results = [];
  for (const input of inputs) {
    const [path, actions, rounds] = [scratch("actions.html"), actionsFor(input), []];
    measure([...OURS, input, path]);
    for (let run = 0; run < runs; run++) rounds.push(await drive(path, actions));
    results.push(typical(rounds));
  }
  printHead("In the page", ...inputs.map((input) => basename(input, ".jfr")));
  for (const title of Object.keys(results[0]).filter((key) => key !== "memory"))
    printRow(title, ...results.map((own) => (own[title] ? seconds(own[title]) : "")));
  printRow("Memory of the tab after these", ...results.map(({ memory }) => megabytes(memory)));
}
