// The main jobs in Firefox, driven over WebDriver BiDi.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { findProgram } from "../support/browser.js";
import { doMainJobs, JOBS_PAGE } from "../support/main_jobs.js";
import { scratch } from "../support/program.js";

const DOWNLOADS = scratch("downloads");
mkdirSync(DOWNLOADS);

/** Firefox keeps an empty file under the final name until it has written the whole. */
async function saved(action) {
  await action();
  for (let tries = 0; tries < 400; tries++) {
    const [path, partial] = readdirSync(DOWNLOADS).map((name) => join(DOWNLOADS, name));
    if (path && !partial && !path.endsWith(".part") && statSync(path).size) {
      const content = readFileSync(path);
      rmSync(path);
      return content;
    }
    await setTimeout(50);
  }
  assert.fail("nothing was saved");
}

test("the main jobs work in Firefox", async () => {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? findProgram("firefox-esr", "firefox"),
    defaultViewport: null,
    args: ["--width=1280", "--height=900"],
    extraPrefsFirefox: {
      "browser.download.folderList": 2,
      "browser.download.dir": DOWNLOADS,
      "browser.download.alwaysOpenPanel": false,
    },
  });
  try {
    const tab = await browser.newPage();
    const faults = [];
    tab.on("pageerror", (error) => faults.push(error.message));
    await tab.goto(String(pathToFileURL(JOBS_PAGE)));
    await doMainJobs(tab, tab, saved);
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
});
