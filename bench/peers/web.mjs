// Fuzzes three real web apps with troop, Puppeteer and Playwright in turn, and prints a table.
// Usage: node bench/peers/web.mjs [--troop PATH] [--seconds 5] [--seeds 5]
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs, promisify } from "node:util";

import { lendFfmpeg, LOOPBACK_ONLY, runPlaywright, runPuppeteer } from "./web_peers.mjs";
import { PACKAGES, serve } from "./web_site.mjs";

/** @typedef {import("./web_peers.mjs").Run} Run */
/** @typedef {import("./web_peers.mjs").Outcome} Outcome */
/** @typedef {Outcome & {app: string, driver: string, arrived: number, loads: number}} Sample */

const APPS = {
  TodoMVC: { root: "todomvc/examples/backbone", path: "/index.html" },
  JSONEditor: { root: "jsoneditor", path: "/examples/03_switch_mode.html" },
  AdminLTE: { root: "admin-lte", path: "/index.html" },
};
const DRIVERS = { troop: runTroop, Puppeteer: runPuppeteer, Playwright: runPlaywright };

const { values: options } = parseArgs({
  options: {
    troop: { type: "string", default: "build/troop" },
    seconds: { type: "string", default: "5" },
    seeds: { type: "string", default: "5" },
  },
});

/** @param {Run} run @returns {Promise<Outcome>} */
async function runTroop({ url, seed, seconds, folder }) {
  const flags = `run --rate 0 --only tap,text,key --duration ${seconds}s -s ${seed}`.split(" ");
  flags.push("--web", url, "-o", folder, `--browser-arg=${LOOPBACK_ONLY}`);
  await promisify(execFile)(options.troop, flags).catch((error) => {
    if (error.code !== 1) throw error; // 1 is for findings
  });
  return JSON.parse(readFileSync(join(folder, "summary.json"), "utf8"));
}

/** Takes turns, so that a busy minute falls on every driver. @param {string} scratch */
async function measure(scratch) {
  /** @type {Sample[]} */
  const samples = [];
  for (let seed = 1; seed <= Number(options.seeds); seed++) {
    for (const [app, { root, path }] of Object.entries(APPS)) {
      for (const [driver, run] of Object.entries(DRIVERS)) {
        const site = await serve(root);
        const { actions, seconds } = await run({
          url: site.origin + path,
          seed,
          seconds: Number(options.seconds),
          folder: join(scratch, String(samples.length)),
        }).finally(site.close);
        samples.push({ app, driver, actions, seconds, ...site.tally });
        console.error(`seed ${seed}, ${app}, ${driver}: ${(actions / seconds).toFixed(0)}/s`);
      }
    }
  }
  return samples;
}

/** @param {Sample[]} samples @param {string} app @param {string} driver */
function summarize(samples, app, driver) {
  const runs = samples.filter((sample) => sample.app === app && sample.driver === driver);
  const rates = runs.map((run) => run.actions / run.seconds).sort((a, b) => a - b);
  /** @param {"actions" | "arrived" | "loads"} key */
  const total = (key) => runs.reduce((sum, run) => sum + run[key], 0);
  return {
    median: (rates[(rates.length - 1) >> 1] + rates[rates.length >> 1]) / 2,
    range: `${Math.min(...rates).toFixed(0)}-${Math.max(...rates).toFixed(0)}`,
    arrived: `${((100 * total("arrived")) / total("actions")).toFixed(1)}%`,
    loads: (total("loads") / runs.length).toFixed(0),
  };
}

/** @param {Sample[]} samples */
function print(samples) {
  console.log("| App | Driver | Median actions/s | Range | troop's lead | Arrived | Page loads |");
  console.log("|---|---|--:|--:|--:|--:|--:|");
  for (const app of Object.keys(APPS)) {
    const ours = summarize(samples, app, "troop").median;
    for (const driver of Object.keys(DRIVERS)) {
      const { median, range, arrived, loads } = summarize(samples, app, driver);
      const lead = driver === "troop" ? "" : `${(ours / median).toFixed(1)}x`;
      const cells = [app, driver, median.toFixed(0), range, lead, arrived, loads];
      console.log(`| ${cells.join(" | ")} |`);
    }
  }
}

/** @param {string} problem */
function refuse(problem) {
  console.error(problem);
  process.exit(2);
}

if (!(Number(options.seconds) > 0 && Number(options.seeds) >= 1)) {
  refuse("--seconds and --seeds take positive numbers");
}
for (const path of [options.troop, PACKAGES]) {
  if (!existsSync(path)) refuse(`${path} is missing: ./dev test builds and downloads it`);
}
const scratch = mkdtempSync(join(tmpdir(), "troop-peers-"));
try {
  lendFfmpeg(scratch);
  print(await measure(scratch));
} finally {
  rmSync(scratch, { recursive: true });
}
