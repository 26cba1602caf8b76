// Finds the widgets on the screen, and says whether a tap would reach them.
"use strict";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */
/** @typedef {{box: Box, stamp: number}} Layer An element's whole box. */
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
const MAX_ELEMENTS = 50000;
const MAX_DEPTH = 400;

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
  const [firstWidget, firstLayer] = [found.length, survey.layers.length];
  const { scrollers } = survey;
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
