// The fuzzing loop that a careful person would write with Puppeteer or with Playwright.
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { PACKAGES } from "./web_site.mjs";

/** @typedef {{url: string, seed: number, seconds: number, folder: string}} Run */
/** @typedef {{actions: number, seconds: number}} Outcome */
/** @typedef {{index: number, x: number, y: number, editable: boolean}} Widget */
/** @typedef {import("puppeteer-core").KeyInput} Key */
/**
 * @typedef {object} Hands
 * @property {() => Promise<Widget[]>} list
 * @property {(widget: Widget) => Promise<unknown>} tap
 * @property {(widget: Widget, text: string) => Promise<unknown>} type
 * @property {(key: Key) => Promise<unknown>} press
 * @property {() => Promise<unknown>} restart
 * @property {() => Promise<unknown>} stopScript
 */

export const LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1";

const require = createRequire(PACKAGES);
const PHONE = { width: 412, height: 915 };
const WIDGETS =
  "a[href], button, input, select, textarea, label, summary, [onclick], [role=button], " +
  "[contenteditable=true]";
/** @type {Key[]} */
const KEYS = ["Enter", "Enter", "Tab", "Escape", "Backspace", "ArrowDown", "ArrowUp", "Space"];
const TEXTS = ["hello", "0", "-1", "Buy milk", "a@example.com", "日本語"];
const TAP_SHARE = 0.85;
const HANG_MS = 5000;
const LAST_COUNT_MS = 400;

/** @param {string} name */
function which(name) {
  return execFileSync("which", [name], { encoding: "utf8" }).trim();
}

/**
 * Runs in the page: the visible, uncovered widgets that do not lead off the site.
 * @param {string} selector @returns {Widget[]}
 */
function listWidgets(selector) {
  const { width, height } = /** @type {VisualViewport} */ (visualViewport);
  /** @type {Widget[]} */
  const widgets = [];
  document.querySelectorAll(selector).forEach((element, index) => {
    const box = element.getBoundingClientRect();
    const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
    if (box.width === 0 || x < 0 || y < 0 || x >= width || y >= height) return;
    if (element instanceof HTMLAnchorElement && element.origin !== location.origin) return;
    if (element.matches(":disabled") || !element.contains(document.elementFromPoint(x, y))) return;
    widgets.push({ index, x, y, editable: element.matches(":read-write") });
  });
  return widgets;
}

const INSTALL_LISTER = `self.listWidgets = () => (${listWidgets})(${JSON.stringify(WIDGETS)})`;

/** Park and Miller's generator. @param {number} seed */
function randomFrom(seed) {
  let state = (seed * 1000003) % 2147483647 || 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** @param {Hands} hands @param {() => number} random @returns {Promise<number>} actions done */
async function act(hands, random) {
  /** @template T @param {T[]} items */
  const pick = (items) => items[Math.floor(random() * items.length)];
  const widgets = await hands.list();
  if (widgets.length === 0) return hands.restart().then(() => 0);
  const fields = widgets.filter((widget) => widget.editable);
  if (random() < TAP_SHARE) await hands.tap(pick(widgets));
  else if (fields.length > 0 && random() < 0.5) await hands.type(pick(fields), pick(TEXTS));
  else await hands.press(pick(KEYS));
  return 1;
}

/**
 * Like troop, it loads the app again after a hang and after each new exception.
 * @param {Hands} hands @param {Set<string>} errors @param {Run} run @returns {Promise<Outcome>}
 */
async function fuzz(hands, errors, { seed, seconds }) {
  const random = randomFrom(seed);
  await hands.restart();
  let known = errors.size;
  let actions = 0;
  let hung = false;
  const watchdog = setInterval(() => ((hung = true), hands.stopScript()), HANG_MS);
  const end = performance.now() + seconds * 1000;
  while (performance.now() < end) {
    // A step fails when the page navigates under it, or when its widget goes.
    actions += await act(hands, random).catch(() => 0);
    watchdog.refresh();
    if (!hung && errors.size === known) continue;
    [hung, known] = [false, errors.size];
    await hands.restart().catch(() => {});
  }
  clearInterval(watchdog);
  await sleep(LAST_COUNT_MS);
  return { actions, seconds };
}

/** An evaluate and a click to each action, over a pipe, with a screencast. @param {Run} run */
export async function runPuppeteer(run) {
  /** @type {import("puppeteer-core")} */
  const puppeteer = require("puppeteer-core");
  const browser = await puppeteer.launch({
    executablePath: which("chromium-headless-shell"),
    headless: "shell",
    pipe: true,
    networkEnabled: false,
    args: [LOOPBACK_ONLY, "--disable-gpu", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
    defaultViewport: { ...PHONE, isMobile: true, hasTouch: true },
  });
  try {
    const page = await browser.newPage();
    const errors = new Set();
    page.on("pageerror", (error) => errors.add(String(error)));
    page.on("dialog", (dialog) => dialog.accept());
    page.on("popup", (popup) => popup?.close());
    await page.evaluateOnNewDocument(INSTALL_LISTER);
    const session = await page.createCDPSession();
    session.on("Page.screencastFrame", ({ sessionId }) => {
      session.send("Page.screencastFrameAck", { sessionId }).catch(() => {});
    });
    await session.send("Page.startScreencast", { format: "jpeg", quality: 60 });
    const { mouse, keyboard } = page;
    /** @type {Hands} */
    const hands = {
      list: () => /** @type {Promise<Widget[]>} */ (page.evaluate("listWidgets()")),
      tap: ({ x, y }) => mouse.click(x, y),
      type: async ({ x, y }, text) => {
        await mouse.click(x, y);
        const selectAll = { key: "a", modifiers: 2, commands: ["selectAll"] };
        await Promise.all([
          session.send("Input.dispatchKeyEvent", { type: "rawKeyDown", ...selectAll }),
          session.send("Input.insertText", { text }),
          session.send("Input.dispatchKeyEvent", { type: "keyUp", key: "a" }),
        ]);
      },
      press: (key) => keyboard.press(key),
      restart: () => page.goto(run.url, { waitUntil: "domcontentloaded" }),
      stopScript: () => session.send("Runtime.terminateExecution"),
    };
    return await fuzz(hands, errors, run);
  } finally {
    await browser.close();
  }
}

/** Lends the system's ffmpeg to Playwright, which looks for its own. @param {string} folder */
export function lendFfmpeg(folder) {
  /** @type {{browsers: {name: string, revision: string}[]}} */
  const { browsers } = require(join(PACKAGES, "playwright-core/browsers.json"));
  const home = join(folder, `ffmpeg-${browsers.find(({ name }) => name === "ffmpeg")?.revision}`);
  mkdirSync(home);
  symlinkSync(which("ffmpeg"), join(home, "ffmpeg-linux"));
  process.env.PLAYWRIGHT_BROWSERS_PATH = folder;
}

/** The same list, acted on through locators, with Playwright's video. @param {Run} run */
export async function runPlaywright(run) {
  /** @type {import("playwright-core")} */
  const playwright = require("playwright-core");
  const browser = await playwright.chromium.launch({
    executablePath: which("chromium-headless-shell"),
    args: [LOOPBACK_ONLY, "--disable-gpu"],
  });
  try {
    const page = await browser.newPage({
      viewport: PHONE,
      isMobile: true,
      hasTouch: true,
      recordVideo: { dir: run.folder, size: PHONE },
    });
    const errors = new Set();
    page.on("pageerror", (error) => errors.add(String(error)));
    page.on("dialog", (dialog) => dialog.accept());
    page.on("popup", (popup) => popup.close());
    await page.addInitScript(INSTALL_LISTER);
    const session = await page.context().newCDPSession(page);
    const widgets = page.locator(WIDGETS);
    const impatient = { timeout: 500 };
    /** @type {Hands} */
    const hands = {
      list: () => page.evaluate("listWidgets()"),
      tap: ({ index }) => widgets.nth(index).click(impatient),
      type: ({ index }, text) => widgets.nth(index).fill(text, impatient),
      press: (key) => page.keyboard.press(key),
      restart: () => page.goto(run.url, { waitUntil: "domcontentloaded" }),
      stopScript: () => session.send("Runtime.terminateExecution"),
    };
    return await fuzz(hands, errors, run);
  } finally {
    await browser.close();
  }
}
