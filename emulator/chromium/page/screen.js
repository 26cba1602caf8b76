// Describes a page in the XML dialect of docs/architecture.md. It runs in an isolated world of
// every frame, so it shares the DOM with the app and nothing else; troop calls the top frame's.
"use strict";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */
/** @typedef {{x: number, y: number, clip: Box}} Space A frame's origin, and what shows of it. */
/** @typedef {{element: Element, box: Box, space: Space, flags: string, inside: Widget[]}} Widget */
/** @typedef {{boxes: {box: Box, stamp: number}[], count: number, screen: Box}} Survey */

const CONTROL_TAGS = new Set(["button", "input", "select", "summary", "textarea"]);
const CONTROL_ROLES = new Set(
  `button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio slider
   switch tab treeitem`.split(/\s+/),
);
const TEXT_TYPES = new Set(["email", "number", "password", "search", "tel", "text", "url"]);
const CHANGE_EVENTS = ["focusin", "focusout", "input", "load", "scroll", "toggle", "transitionend"];
const MAX_ELEMENTS = 50000;
const MAX_DEPTH = 400;
const MAX_TEXT = 80;

// What no event announces, such as a rule added to a style sheet, shows after this long.
const MEMORY_MS = 250;

// ---- What is remembered from one read to the next ----

/** Elements that have a click handler of their own. @type {WeakSet<EventTarget>} */
const handled = new WeakSet();
/** Documents and shadow roots whose changes are heard. @type {WeakSet<Node>} */
let watched = new WeakSet();
/** Elements that lie off the screen with all their descendants. @type {WeakSet<Node>} */
let offScreen = new WeakSet();
/** A number that changes with an element's attributes. @type {WeakMap<Node, number>} */
let stamps = new WeakMap();
/** Hit tests, with the point and the boxes over it. @type {WeakMap<Node, [string, boolean]>} */
let hitTests = new WeakMap();
let lastStamp = 0;
let forgottenAt = -Infinity;
let changed = true;
let releases = 0;
let lastXml = "";

const observer = new MutationObserver(noteMutations);

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  for (const { target, type } of records) {
    changed = true;
    if (type === "attributes") stamps.delete(target);
    for (let node = /** @type {Node?} */ (target); node; node = parentOf(node)) {
      offScreen.delete(node);
    }
  }
}

/** @param {Document | ShadowRoot} root */
function watch(root) {
  if (watched.has(root)) return;
  watched.add(root);
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  // A window hears an event first, so the app cannot stop it on the way.
  const view = "defaultView" in root && root.defaultView;
  const options = { capture: true, passive: true };
  for (const type of CHANGE_EVENTS) (view || root).addEventListener(type, noteChange, options);
  if (!view) return;
  for (const type of ["pointerup", "keyup"]) view.addEventListener(type, noteRelease, options);
  for (const type of ["resize", "scroll"]) view.visualViewport?.addEventListener(type, noteChange);
  view.addEventListener("troop-handler", noteHandler);
}

function noteChange() {
  changed = true;
}

/** handlers.js names each element that gets a click handler. @param {Event} event */
function noteHandler(event) {
  const { relatedTarget } = /** @type {FocusEvent} */ (event);
  if (relatedTarget) handled.add(relatedTarget);
  changed = true;
}

/** @param {Event} event */
function noteRelease(event) {
  changed = true;
  if (event.isTrusted) releases++;
}

function forget() {
  [offScreen, stamps, hitTests] = [new WeakSet(), new WeakMap(), new WeakMap()];
  [forgottenAt, changed] = [performance.now(), true];
  watched = new WeakSet(); // document.open() drops every listener
  watch(document);
}

/** @param {Node} node @returns {Node?} */
function parentOf(node) {
  return node.parentNode ?? /** @type {ShadowRoot} */ (node).host ?? null;
}

// ---- Finding the widgets ----

/** @param {Box} a @param {Box} b @returns {Box?} */
function intersect(a, b) {
  const [left, right] = [Math.max(a.left, b.left), Math.min(a.right, b.right)];
  const [top, bottom] = [Math.max(a.top, b.top), Math.min(a.bottom, b.bottom)];
  return right > left && bottom > top ? { left, top, right, bottom } : null;
}

/** @param {DOMRect} rect @param {Space} space @returns {Box} */
function place({ left, top, right, bottom }, { x, y }) {
  return { left: left + x, top: top + y, right: right + x, bottom: bottom + y };
}

/** @param {Element} element */
function isEditable(element) {
  const field = /** @type {HTMLInputElement} */ (element);
  const tag = element.localName;
  if (tag === "textarea" || (tag === "input" && TEXT_TYPES.has(field.type))) return !field.readOnly;
  return element.hasAttribute("contenteditable") && field.isContentEditable;
}

/** @param {Element} element */
function isControl(element) {
  const tag = element.localName;
  if (CONTROL_TAGS.has(tag) || (tag === "a" && element.hasAttribute("href"))) return true;
  if (tag === "label" && /** @type {HTMLLabelElement} */ (element).control) return true;
  return CONTROL_ROLES.has(element.getAttribute("role") ?? "") || element.hasAttribute("onclick");
}

/** @param {Element} element */
function leavesApp(element) {
  const { localName, protocol, host } = /** @type {HTMLAnchorElement} */ (element);
  if (localName !== "a" || !element.hasAttribute("href") || !protocol) return false;
  return protocol !== "javascript:" && (protocol !== location.protocol || host !== location.host);
}

/** @param {Element} element */
function overflows(element) {
  return (
    element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1
  );
}

/**
 * Adds the widgets at and below `element` to `found`, and says whether any of it is on the screen.
 * @param {Element} element @param {Space} space @param {Survey} survey @param {Widget[]} found
 * @param {string} outerCursor @param {number} depth @returns {boolean}
 */
function visit(element, space, survey, found, outerCursor, depth) {
  if (++survey.count > MAX_ELEMENTS || depth > MAX_DEPTH) return false;
  const rect = element.getBoundingClientRect();
  const whole = place(rect, space);
  const onScreen = intersect(whole, survey.screen);
  if (!onScreen) {
    if (offScreen.has(element) && rect.width * rect.height > 0) return false;
    if (!element.firstElementChild && !element.shadowRoot) return false;
    if (rect.width === 0 && getComputedStyle(element).display === "none") return false;
    const shows = visitChildren(element, space, survey, found, outerCursor, depth);
    if (!shows) offScreen.add(element);
    return shows;
  }

  if (!stamps.has(element)) stamps.set(element, ++lastStamp);
  survey.boxes.push({ box: onScreen, stamp: stamps.get(element) ?? 0 });
  if (leavesApp(element)) return true;

  const style = getComputedStyle(element);
  const { cursor, overflow } = style;
  let box = intersect(whole, space.clip);
  // A menu or a dialog may be laid out beyond the scroller that holds it. Hit tests settle that.
  if (!box && /fixed|absolute/.test(style.position)) {
    space = { ...space, clip: survey.screen };
    box = onScreen;
  }
  const clips = box && overflow !== "visible" && element !== element.ownerDocument.body;

  /** @type {Widget[]} */
  const inside = [];
  const inner = box && clips ? { ...space, clip: box } : space;
  visitChildren(element, inner, survey, inside, cursor, depth);
  if (box && element.localName === "iframe") {
    visitFrame(/** @type {HTMLIFrameElement} */ (element), whole, box, survey, inside, depth);
  }

  let flags = "";
  if (isEditable(element)) flags = ' clickable="true" editable="true"';
  else if (isControl(element)) flags = ' clickable="true"';
  else if (cursor === "pointer" && outerCursor !== "pointer") flags = ' clickable="true"';
  // A handler above other widgets most often serves them, and not its own element.
  else if (inside.length === 0 && handled.has(element)) flags = ' clickable="true"';
  if (clips && /auto|scroll/.test(overflow) && overflows(element)) flags += ' scrollable="true"';

  if (box && flags) {
    // The middle of a link that wraps may not be on the link.
    const lines = element.localName === "a" ? element.getClientRects() : [];
    if (lines.length > 1) box = intersect(place(lines[0], space), space.clip) ?? box;
    found.push({ element, box, space, flags, inside });
  } else {
    for (const widget of inside) found.push(widget);
  }
  return true;
}

/** @type {typeof visit} */
function visitChildren(element, space, survey, found, cursor, depth) {
  let shows = false;
  const { shadowRoot } = element;
  if (shadowRoot) watch(shadowRoot);
  for (const parent of shadowRoot ? [shadowRoot, element] : [element]) {
    for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
      shows = visit(child, space, survey, found, cursor, depth + 1) || shows;
    }
  }
  return shows;
}

/**
 * @param {HTMLIFrameElement} frame @param {Box} whole @param {Box} clip @param {Survey} survey
 * @param {Widget[]} found @param {number} depth
 */
function visitFrame(frame, whole, clip, survey, found, depth) {
  const inner = frame.contentDocument; // null for another origin's
  if (!inner?.body) return;
  watch(inner);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const x = whole.left + frame.clientLeft + parseFloat(paddingLeft);
  const y = whole.top + frame.clientTop + parseFloat(paddingTop);
  const space = { x, y, clip };
  const scrolls = overflows(inner.scrollingElement ?? inner.body);
  /** @type {Widget[]} */
  const inside = scrolls ? [] : found;
  visit(inner.body, space, survey, inside, "", depth + 1);
  const element = inner.documentElement;
  if (scrolls) found.push({ element, box: clip, space, flags: ' scrollable="true"', inside });
}

// ---- Whether a tap would reach a widget ----

/** @param {Element} element @param {number} x @param {number} y @returns {boolean} */
function isHit(element, x, y) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  /** @type {Node?} */
  let node = root.elementFromPoint(x, y);
  // Text in a slot counts as its host, although the element round the slot takes the tap.
  if (node && node === /** @type {ShadowRoot} */ (root).host && element.querySelector("slot")) {
    node = element;
  }
  while (node && node !== element) {
    node = /** @type {Element} */ (node).assignedSlot ?? parentOf(node);
  }
  if (!node) return false;
  const frame = element.ownerDocument.defaultView?.frameElement;
  if (!frame) return true;
  const { left, top } = frame.getBoundingClientRect();
  return isHit(frame, x + left + frame.clientLeft, y + top + frame.clientTop);
}

/**
 * Hit tests cost more than all the rest, so one is repeated only when the boxes over it change.
 * @param {Widget} widget @param {Survey} survey
 */
function isUncovered({ element, box, space }, survey) {
  const [x, y] = [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
  let pile = 0;
  for (const { box: other, stamp } of survey.boxes) {
    if (x >= other.left && x < other.right && y >= other.top && y < other.bottom) pile += stamp;
  }
  const key = `${x} ${y} ${pile}`;
  let test = hitTests.get(element);
  if (test?.[0] !== key) {
    test = [key, isHit(element, x - space.x, y - space.y)];
    hitTests.set(element, test);
  }
  return test[1];
}

// ---- Writing the XML ----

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

/** @param {Widget[]} widgets @param {Survey} survey @param {number} scale @param {string} owner */
function writeNodes(widgets, survey, scale, owner) {
  const { left, top } = survey.screen;
  /** @param {number} x @param {number} y */
  const corner = (x, y) => `[${Math.round((x - left) * scale)},${Math.round((y - top) * scale)}]`;
  let xml = "";
  for (const widget of widgets) {
    const { element, box, flags } = widget;
    const inside = writeNodes(widget.inside, survey, scale, owner);
    // A box of a pixel or two is how pages hide a control from all but screen readers.
    const isSpeck = Math.min(box.right - box.left, box.bottom - box.top) * scale < 2;
    if (isSpeck || !isUncovered(widget, survey)) {
      xml += inside;
      continue;
    }
    // Later classes tend to be passing states, such as "active".
    const [kind] = (element.getAttribute("class") ?? "").trim().split(/\s/, 1);
    xml +=
      `<node${attribute("class", element.localName)}${owner}` +
      attribute("resource-id", element.getAttribute("id") || element.getAttribute("name") || kind) +
      attribute("text", textOf(widget)) +
      attribute("content-desc", descriptionOf(element)) +
      `${flags}${stateOf(element)}` +
      ` bounds="${corner(box.left, box.top)}${corner(box.right, box.bottom)}"` +
      (inside ? `>${inside}</node>` : "/>");
  }
  return xml;
}

/** @param {VisualViewport} view @param {string} app */
function writeScreen(view, app) {
  const { offsetLeft: left, offsetTop: top, scale } = view;
  const screen = { left, top, right: left + view.width, bottom: top + view.height };
  const survey = { boxes: [], count: 0, screen };
  /** @type {Widget[]} */
  const widgets = [];
  const root = document.body ?? document.documentElement;
  if (root) visit(root, { x: 0, y: 0, clip: screen }, survey, widgets, "", 0);

  const page = document.scrollingElement;
  const scrolls =
    !!page && (page.scrollHeight > view.height + 1 || page.scrollWidth > view.width + 1);
  const { width, height } = window.screen;
  const owner = attribute("package", app, 1000);
  // A fragment is a route when it looks like one. Others only name a place in the page.
  const route = location.pathname + (/^#[/!]/.test(location.hash) ? location.hash : "");
  return (
    `<hierarchy rotation="0" width="${width}" height="${height}" density="160"` +
    `${attribute("activity", route.split("?")[0], 200)}>` +
    `<node class="html"${owner} window-type="application" scrollable="${scrolls}"` +
    ` bounds="[0,0][${width},${height}]">${writeNodes(widgets, survey, scale, owner)}</node>` +
    "</hierarchy>"
  );
}

// ---- What troop calls ----

/**
 * A read may be sent right behind the input that it must follow, and may then overtake it. If
 * fewer than `awaited` buttons and keys have come up since the last read, the answer is empty.
 * Otherwise it is "<scale> <1 if loading, else 0> <XML, if it has changed>".
 * @param {string} app @param {number} awaited
 */
// eslint-disable-next-line no-unused-vars -- called through DevTools
function readScreen(app, awaited) {
  if (releases < awaited) return "";
  releases = 0;
  noteMutations(observer.takeRecords());
  const view = /** @type {VisualViewport} */ (visualViewport);
  if (performance.now() - forgottenAt > MEMORY_MS) forget();
  const xml = changed ? writeScreen(view, app) : lastXml;
  const news = xml !== lastXml ? xml : "";
  [lastXml, changed] = [xml, false];
  return `${view.scale} ${Number(document.readyState === "loading")} ${news}`;
}

if (window === top) watch(document);
