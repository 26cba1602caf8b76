// Describes a page in the XML dialect of docs/architecture.md. It runs in an isolated world of
// every frame, so it shares the DOM with the app and nothing else; troop calls the top frame's.
"use strict";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */
/** @typedef {{box: Box, stamp: number}} Layer An element's box; the stamp changes with its style. */
/**
 * What an element takes from those round it.
 * @typedef {object} Space
 * @property {number} x where its frame begins
 * @property {number} y
 * @property {Box} clip
 * @property {string} cursor
 * @property {boolean} restyled whether one of them may have changed its style
 * @property {number} depth
 */
/**
 * @typedef {object} Widget
 * @property {Element} element
 * @property {Box} box
 * @property {Space} space
 * @property {string} flags
 * @property {Widget[]} inside
 * @property {string} [attributes] as last written
 */
/** @typedef {{layers: Layer[], count: number, scrollers: number, screen: Box}} Survey */
/** @typedef {{whole: Box, clip: Box, widgets: Widget[], layers: Layer[]}} Findings */

const CONTROL_TAGS = new Set(["button", "input", "select", "summary", "textarea"]);
const CONTROL_ROLES = new Set(
  `button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio slider
   switch tab treeitem`.split(/\s+/),
);
const TEXT_TYPES = new Set(["email", "number", "password", "search", "tel", "text", "url"]);
const FIELD_TAGS = new Set(["input", "select", "textarea"]);
const MAX_ELEMENTS = 50000;
const MAX_DEPTH = 400;
const MAX_TEXT = 80;

// What no event announces, such as a rule added to a style sheet, shows after this long.
const MEMORY_MS = 250;

// ---- What is remembered from one read to the next ----
//
// Measuring a whole page costs more than most apps spend on a tap. So a subtree is measured again
// only if it has moved, or if something has happened in it or to a style above it.

/** Elements that have a click handler of their own. @type {WeakSet<Node>} */
const handled = new WeakSet();
/** Documents and shadow roots whose changes are heard. @type {WeakSet<Node>} */
let watched = new WeakSet();
/** @type {WeakMap<Node, Findings>} */
let findings = new WeakMap();
/** Elements that lie off the screen with all their descendants. @type {WeakSet<Node>} */
let offScreen = new WeakSet();
/** Random, so that sums differ. A restyled element has none. @type {WeakMap<Node, number>} */
let stamps = new WeakMap();
/** With the point tested and the sum of the stamps over it. @type {WeakMap<Node, number[]>} */
let hitTests = new WeakMap();
let forgottenAt = -Infinity;
let lastScreen = "";
let lastXml = "";
let releases = 0; // since troop last asked
let owner = ""; // the `package` attribute

const observer = new MutationObserver(noteMutations);

function forget() {
  [findings, offScreen] = [new WeakMap(), new WeakSet()];
  [stamps, hitTests] = [new WeakMap(), new WeakMap()];
  forgottenAt = performance.now();
  watched = new WeakSet(); // document.open() drops every listener
  watch(document);
}

/** Something in `node` has changed. @param {Node?} node */
function touch(node) {
  for (; node; node = parentOf(node)) {
    findings.delete(node);
    offScreen.delete(node);
  }
}

/** Everything in `node` may have changed. @param {Node} node */
function restyle(node) {
  stamps.delete(node === node.ownerDocument?.documentElement ? node.ownerDocument.body : node);
  touch(node);
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  for (const { target, attributeName, oldValue, addedNodes } of records) {
    if (!attributeName) {
      touch(target);
      addedNodes.forEach((node) => stamps.delete(node));
    } else if (/** @type {Element} */ (target).getAttribute(attributeName) !== oldValue) {
      restyle(target);
    }
  }
}

/** Rules such as `:checked + label` reach an element's neighbours. @param {Event} event */
function noteState(event) {
  const target = /** @type {Node} */ (event.composedPath()[0]);
  restyle(target.parentElement ?? target);
}

/** `:hover` changes up to where the two elements' ancestors meet. @param {Event} event */
function noteHover(event) {
  const other = /** @type {Node?} */ (/** @type {PointerEvent} */ (event).relatedTarget);
  let node = /** @type {Node} */ (event.composedPath()[0]);
  touch(node);
  if (node.contains(other)) return;
  while (node.parentElement && !node.parentElement.contains(other)) node = node.parentElement;
  restyle(node);
}

/** handlers.js names each element that gets a click handler. @param {Event} event */
function noteHandler(event) {
  const element = /** @type {Node?} */ (/** @type {FocusEvent} */ (event).relatedTarget);
  if (element) handled.add(element);
  touch(element);
}

/** @param {Document | ShadowRoot} root */
function watch(root) {
  if (watched.has(root)) return;
  watched.add(root);
  const everything = { childList: true, characterData: true, attributeOldValue: true };
  observer.observe(root, { subtree: true, ...everything });
  // A window hears an event first, so the app cannot stop it on the way.
  const view = "defaultView" in root && root.defaultView;
  /** @param {string} types @param {(event: Event) => void} listener */
  const on = (types, listener) => {
    for (const type of types.split(" ")) (view || root).addEventListener(type, listener, true);
  };
  on("change focusin focusout toggle beforetoggle transitionend animationend", noteState);
  on("pointerover pointerout", noteHover);
  if (view) on("pointerup keyup", noteRelease);
  if (view) on("troop-handler", noteHandler);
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

/** @param {Box} a @param {Box} b */
function same(a, b) {
  return a.left === b.left && a.top === b.top && a.right === b.right && a.bottom === b.bottom;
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
 * @returns {boolean}
 */
function visit(element, space, survey, found) {
  if (++survey.count > MAX_ELEMENTS || space.depth > MAX_DEPTH) return false;
  const whole = place(element.getBoundingClientRect(), space);
  if (!space.restyled && !stamps.has(element)) space = { ...space, restyled: true };
  if (space.restyled) stamps.set(element, Math.random());
  if (!intersect(whole, survey.screen)) return visitOffScreen(element, whole, space, survey, found);

  const known = space.restyled ? undefined : findings.get(element);
  if (known && same(known.whole, whole) && same(known.clip, space.clip)) {
    for (const widget of known.widgets) found.push(widget);
    for (const layer of known.layers) survey.layers.push(layer);
    return true;
  }
  const [firstWidget, firstLayer, scrollers] = [found.length, survey.layers.length, survey.scrollers];
  survey.layers.push({ box: whole, stamp: stamps.get(element) ?? 0 });
  if (!leavesApp(element)) measure(element, whole, space, survey, found);
  // Scrolling is announced only with the next frame, so what holds a scroller is not remembered.
  if (survey.scrollers === scrollers) {
    const [widgets, layers] = [found.slice(firstWidget), survey.layers.slice(firstLayer)];
    findings.set(element, { whole, clip: space.clip, widgets, layers });
  } else {
    findings.delete(element);
  }
  return true;
}

/**
 * A dialog may be on the screen although the element that holds it is not.
 * @param {Element} element @param {Box} whole @param {Space} space @param {Survey} survey
 * @param {Widget[]} found
 */
function visitOffScreen(element, whole, space, survey, found) {
  if (!element.firstElementChild && !element.shadowRoot) return false;
  if (whole.right > whole.left && whole.bottom > whole.top) {
    if (offScreen.has(element)) return false;
  } else if (getComputedStyle(element).display === "none") {
    return false;
  }
  const shows = visitChildren(element, { ...space, depth: space.depth + 1 }, survey, found);
  if (!shows) offScreen.add(element);
  return shows;
}

/** @type {typeof visit} */
function visitChildren(element, space, survey, found) {
  let shows = false;
  const { shadowRoot } = element;
  if (shadowRoot) watch(shadowRoot);
  for (const parent of shadowRoot ? [shadowRoot, element] : [element]) {
    for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
      shows = visit(child, space, survey, found) || shows;
    }
  }
  return shows;
}

/**
 * @param {Element} element @param {Box} whole @param {Space} space @param {Survey} survey
 * @param {Widget[]} found
 */
function measure(element, whole, space, survey, found) {
  const style = getComputedStyle(element);
  const { cursor, overflowY: overflow } = style;
  let { clip } = space;
  // A menu or a dialog may be laid out beyond the scroller that holds it. Hit tests settle that.
  if (!intersect(whole, clip) && /fixed|absolute/.test(style.position)) clip = survey.screen;
  let box = intersect(whole, clip);
  const clips = overflow !== "visible" && element !== element.ownerDocument.body;
  const inner = { ...space, clip: (clips && box) || clip, cursor, depth: space.depth + 1 };

  /** @type {Widget[]} */
  const inside = [];
  visitChildren(element, inner, survey, inside);
  if (box && element.localName === "iframe") {
    visitFrame(/** @type {HTMLIFrameElement} */ (element), whole, inner, survey, inside);
  }

  let flags = "";
  if (isEditable(element)) flags = ' clickable="true" editable="true"';
  else if (isControl(element)) flags = ' clickable="true"';
  else if (cursor === "pointer" && space.cursor !== "pointer") flags = ' clickable="true"';
  // A handler above other widgets most often serves them, and not its own element.
  else if (inside.length === 0 && handled.has(element)) flags = ' clickable="true"';
  if (clips && /auto|scroll/.test(overflow + style.overflowX) && overflows(element)) {
    flags += ' scrollable="true"';
    survey.scrollers++;
  }

  if (box && flags) {
    // The middle of a link that wraps may not be on the link.
    const lines = element.localName === "a" ? element.getClientRects() : [];
    if (lines.length > 1) box = intersect(place(lines[0], space), clip) ?? box;
    found.push({ element, box, space, flags, inside });
  } else {
    for (const widget of inside) found.push(widget);
  }
}

/**
 * @param {HTMLIFrameElement} frame @param {Box} whole @param {Space} outer @param {Survey} survey
 * @param {Widget[]} found
 */
function visitFrame(frame, whole, outer, survey, found) {
  const inner = frame.contentDocument; // null for another origin's
  if (!inner) return;
  survey.scrollers++;
  if (!inner.body) return;
  watch(inner);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const x = whole.left + frame.clientLeft + parseFloat(paddingLeft);
  const y = whole.top + frame.clientTop + parseFloat(paddingTop);
  const space = { ...outer, x, y, cursor: "" };
  const scrolls = overflows(inner.scrollingElement ?? inner.body);
  /** @type {Widget[]} */
  const inside = scrolls ? [] : found;
  visit(inner.body, space, survey, inside);
  const element = inner.documentElement;
  if (scrolls) found.push({ element, box: space.clip, space, flags: ' scrollable="true"', inside });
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
 * Hit tests are dear, so one is repeated only when the boxes over it change.
 * @param {Widget} widget @param {Survey} survey
 */
function isUncovered({ element, box, space }, survey) {
  const [x, y] = [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
  let pile = 0;
  for (const { box: other, stamp } of survey.layers) {
    if (x >= other.left && x < other.right && y >= other.top && y < other.bottom) pile += stamp;
  }
  let test = hitTests.get(element);
  if (!test || test[0] !== x || test[1] !== y || test[2] !== pile) {
    test = [x, y, pile, Number(isHit(element, x - space.x, y - space.y))];
    hitTests.set(element, test);
  }
  return test[3] === 1;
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
  const shown = `${left} ${top} ${scale}`;
  if (shown !== lastScreen || performance.now() - forgottenAt > MEMORY_MS) forget();
  lastScreen = shown;
  noteMutations(observer.takeRecords());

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
    `${attribute("activity", route.split("?")[0], 200)}>` +
    `<node class="html"${owner} window-type="application" scrollable="${scrolls}"` +
    ` bounds="[0,0][${width},${height}]">${writeNodes(widgets, survey, scale)}</node>` +
    "</hierarchy>"
  );
}

// ---- What troop hears ----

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

/** @param {string} app what to give as each node's `package` */
// eslint-disable-next-line no-unused-vars -- called through DevTools
function readScreen(app) {
  owner = attribute("package", app, 1000);
  releases = 0;
  return describe();
}

if (window === top) watch(document);
