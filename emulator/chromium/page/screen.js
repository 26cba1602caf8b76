// Describes a page in the XML dialect of docs/architecture.md. It runs after changes.js and
// widgets.js in an isolated world, which shares the DOM with the app and nothing else.
"use strict";

const FIELD_TAGS = new Set(["input", "select", "textarea"]);
const MAX_TEXT = 80;
// `/item/42` and `/item/43` are one route.
const RECORD_ID = /\/(\d+|[\da-f-]{16,})(?=\/|$)/gi;

let owner = ""; // the `package` attribute
let releases = 0; // since troop last asked
let lastXml = "";

/** @param {string} name @param {string | null | undefined} value @param {number} limit */
function attribute(name, value, limit = MAX_TEXT) {
  if (!value) return "";
  const text = value
    .trimStart()
    .slice(0, 20 * limit)
    .replace(/[\s\p{Cc}\ufffe\uffff]+/gu, " ")
    .slice(0, limit)
    .trim()
    .toWellFormed()
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return text && ` ${name}="${text}"`;
}

/** @param {Widget} widget */
function textOf({ element, flags }) {
  const field = /** @type {HTMLInputElement} */ (element);
  switch (element.localName) {
    case "input":
      return /password|checkbox|radio/.test(field.type) ? "" : field.value;
    case "textarea":
      return field.value;
    case "select":
      return /** @type {HTMLSelectElement} */ (element).selectedOptions[0]?.label;
    default:
      return flags.includes("clickable") ? element.textContent : "";
  }
}

/** What a person would call a widget that has no text. @param {Element} element */
function descriptionOf(element) {
  const field = /** @type {HTMLInputElement} */ (element);
  return (
    element.getAttribute("aria-label") ||
    element.getAttribute("placeholder") ||
    element.getAttribute("title") ||
    element.getAttribute("alt") ||
    (element.localName === "input" && field.labels?.[0]?.textContent) ||
    element.firstElementChild?.getAttribute("alt")
  );
}

/** @param {Element} element */
function stateOf(element) {
  const { type, checked, disabled } = /** @type {HTMLInputElement} */ (element);
  const isToggle = type === "checkbox" || type === "radio";
  const toggle = isToggle ? String(checked) : element.getAttribute("aria-checked");
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  return (
    (toggle ? ` checkable="true" checked="${toggle === "true"}"` : "") +
    (type === "password" ? ' password="true"' : "") +
    (disabled ? ' enabled="false"' : "") +
    (root.activeElement === element ? ' focused="true"' : "") +
    (element.getAttribute("aria-selected") === "true" ? ' selected="true"' : "")
  );
}

/** @param {Widget} widget @param {Box} screen @param {number} scale */
function writeAttributes(widget, screen, scale) {
  const { element, box, flags } = widget;
  /** @param {number} x @param {number} y */
  const corner = (x, y) =>
    `[${Math.round((x - screen.left) * scale)},${Math.round((y - screen.top) * scale)}]`;
  // Later classes tend to be passing states, such as "active".
  const kind = element.classList[0];
  return (
    attribute("class", element.localName) +
    attribute("resource-id", element.getAttribute("id") || element.getAttribute("name") || kind) +
    attribute("text", textOf(widget)) +
    attribute("content-desc", descriptionOf(element)) +
    `${flags}${stateOf(element)}` +
    ` bounds="${corner(box.left, box.top)}${corner(box.right, box.bottom)}"`
  );
}

/** @param {Widget[]} widgets @param {Survey} survey @param {number} scale */
function writeNodes(widgets, survey, scale) {
  let xml = "";
  for (const widget of widgets) {
    const { element, box } = widget;
    const inside = writeNodes(widget.inside, survey, scale);
    // A box of a pixel or two is how pages hide a control from all but screen readers.
    const isSpeck = Math.min(box.right - box.left, box.bottom - box.top) * scale < 2;
    if (isSpeck || !isUncovered(widget, survey)) {
      xml += inside;
      continue;
    }
    // A script can change a field's value without a sound.
    if (!widget.attributes || FIELD_TAGS.has(element.localName)) {
      widget.attributes = writeAttributes(widget, survey.screen, scale);
    }
    xml += `<node${owner}${widget.attributes}${inside ? `>${inside}</node>` : "/>"}`;
  }
  return xml;
}

/** @param {VisualViewport} view */
function writeScreen(view) {
  const { offsetLeft: left, offsetTop: top, scale } = view;
  const screen = { left, top, right: left + view.width, bottom: top + view.height };
  catchUp(`${left} ${top} ${scale}`);

  const survey = { layers: [], count: 0, scrollers: 0, screen };
  const space = { x: 0, y: 0, clip: screen, cursor: "", restyled: false, depth: 0 };
  /** @type {Widget[]} */
  const widgets = [];
  const root = document.body ?? document.documentElement;
  if (root) visit(root, space, survey, widgets);

  const page = document.scrollingElement;
  const scrolls =
    !!page && (page.scrollHeight > view.height + 1 || page.scrollWidth > view.width + 1);
  const { width, height } = window.screen;
  // A fragment is a route when it looks like one. Others only name a place in the page.
  const route = location.pathname + (/^#[/!]/.test(location.hash) ? location.hash : "");
  return (
    `<hierarchy rotation="0" width="${width}" height="${height}" density="160"` +
    `${attribute("activity", route.split("?")[0].replace(RECORD_ID, "/:id"), 200)}>` +
    `<node class="html"${owner} window-type="application" scrollable="${scrolls}"` +
    ` bounds="[0,0][${width},${height}]">${writeNodes(widgets, survey, scale)}</node>` +
    "</hierarchy>"
  );
}

/** "<releases> <scale> <1 if loading, else 0> <XML, if it has changed>". */
function describe() {
  const view = /** @type {VisualViewport} */ (visualViewport);
  const xml = writeScreen(view);
  const news = xml === lastXml ? "" : xml;
  lastXml = xml;
  return `${releases} ${view.scale} ${Number(document.readyState === "loading")} ${news}`;
}

/**
 * Describes the screen unasked once a button, key or finger has come up and the app has dealt
 * with it. That saves a message, and the count of releases proves what the screen comes after.
 * @param {Event} event
 */
function noteRelease(event) {
  if (!event.isTrusted) return;
  releases++;
  const { scheduler, troopHears } = /** @type {any} */ (self);
  if (owner) scheduler.postTask(() => troopHears(describe()), { priority: "user-blocking" });
}

/** troop calls this. @param {string} app what to give as each node's `package` */
function readScreen(app) {
  owner = attribute("package", app, 1000);
  releases = 0;
  return describe();
}

if (window === top) watch(document);
