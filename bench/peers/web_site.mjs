// Serves the real apps on loopback, with a script in each page that counts the input it gets.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const PACKAGES = fileURLToPath(
  new URL("../../build/downloads/npm/node_modules/", import.meta.url),
);

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

/**
 * Runs in the page. A tap, a key and a text each count once: text comes either after a tap and
 * Ctrl+A, or with no key held at all.
 */
function countInput() {
  let count = 0;
  let keyHeld = false;
  /** @param {string} type @param {(event: KeyboardEvent) => boolean} counts */
  const on = (type, counts) =>
    addEventListener(
      type,
      (event) => (count += Number(event.isTrusted && counts(/** @type {KeyboardEvent} */ (event)))),
      true,
    );
  on("pointerdown", () => true);
  on("keydown", (event) => {
    keyHeld = true;
    return !event.ctrlKey;
  });
  on("keyup", () => (keyHeld = false));
  on("beforeinput", () => !keyHeld);

  const report = () => {
    if (count > 0) navigator.sendBeacon(`/count?${count}`);
    count = 0;
  };
  setInterval(report, 200);
  addEventListener("pagehide", report);
  if (window === top) navigator.sendBeacon("/loaded");
}

/** @param {string} path */
async function load(path) {
  const bytes = await readFile(path);
  if (extname(path) !== ".html") return bytes;
  // troop gives a page a viewport if it has none, so every driver gets one. A later one overrules it.
  const viewport = '<meta name="viewport" content="width=device-width">';
  return bytes.toString().replace(/<head[^>]*>/i, `$&${viewport}<script>(${countInput})()</script>`);
}

/** Starts a server whose tally belongs to one run. @param {string} folder within PACKAGES */
export async function serve(folder) {
  const tally = { arrived: 0, loads: 0 };
  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url ?? "", "http://site");
    if (pathname === "/count") tally.arrived += Number(search.slice(1));
    if (pathname === "/loaded") tally.loads++;
    const body = await load(join(PACKAGES, folder, pathname)).catch(() => null);
    // A dead link leaves the app where it is, since an error page would be quick to fuzz.
    const missing = request.headers["sec-fetch-dest"] === "document" ? 204 : 404;
    response.writeHead(body ? 200 : missing, {
      "content-type": TYPES[extname(pathname)] ?? "text/plain",
      "cache-control": "max-age=3600",
    });
    response.end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { origin: `http://127.0.0.1:${port}`, tally, close: () => server.close() };
}
