// Firefox draws the page, and follows a click, driven over WebDriver BiDi.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { findProgram } from "../support/browser.js";
import { collapsed, page, sample, sum } from "../support/program.js";

test("the page works in Firefox", async () => {
  const executablePath = process.env.FIREFOX ?? findProgram("firefox-esr", "firefox");
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    defaultViewport: null,
    args: ["--width=1280", "--height=900"],
  });
  try {
    const tab = await browser.newPage();
    const faults = [];
    tab.on("pageerror", (error) => faults.push(error.message));
    await tab.goto(String(pathToFileURL(page(sample("library.jfr")))));
    const total = async () => {
      await tab.waitForSelector("#app[aria-busy=false]");
      return Number(await tab.$eval("#selection-total", (element) => element.dataset.value));
    };
    assert.equal(await total(), sum(collapsed(sample("library.jfr"))));
    await tab.mouse.move(400, 200);
    await tab.mouse.down();
    await tab.mouse.move(700, 200);
    await tab.mouse.up();
    const range = new URLSearchParams(await tab.evaluate(() => location.hash.slice(1)));
    const options = ["--from", range.get("from"), "--to", range.get("to")];
    assert.equal(await total(), sum(collapsed(sample("library.jfr"), ...options)));
    for (const key of ["R", "2", "4", "5", "3"]) await tab.keyboard.press(key);
    await tab.waitForSelector("#table .rows .name");
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
});
