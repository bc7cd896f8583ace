// Takes the pictures in docs/pictures, from the samples.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../tests/support/browser.js";
import { output, page, ROOT, sample } from "../tests/support/program.js";

const [INPUT, NEXT] = [sample("library.jfr"), sample("library-next.jfr")];
const [PAGE, DIFF] = [page(INPUT), page("--diff", INPUT, NEXT)];
const [finding] = JSON.parse(output("-o", "json", INPUT, "-")).findings;

const PICTURES = {
  page: [PAGE, "", 820],
  finding: [PAGE, finding.fragment, 720],
  period: [PAGE, `profile=lock&period=${finding.period_ms}`, 720, "#heatmap"],
  threads: [PAGE, "view=threads&profile=busy&theme=dark", 720],
  compare: [DIFF, "graph=", 940],
  callers: [DIFF, "view=callers&function=Library.serve", 760, "main"],
};

const browser = await launchChromium();
for (const [name, [path, fragment, height, part = "#app"]] of Object.entries(PICTURES)) {
  const tab = await browser.newPage({ viewport: { width: 1200, height }, timezoneId: "UTC" });
  await tab.goto(`${pathToFileURL(path)}#${fragment}`);
  await tab.waitForSelector("#app[aria-busy=false]");
  await tab.locator(part).screenshot({ path: join(ROOT, `docs/pictures/${name}.png`) });
}
await browser.close();
