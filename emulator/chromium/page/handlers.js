// Tells changes.js which elements have click handlers. One world cannot see another's listeners,
// so this alone runs in the app's world. An app that undoes it loses nothing but those targets.
(() => {
  "use strict";

  const TYPES = new Set(["click", "dblclick", "mousedown", "pointerdown"]);
  const { apply } = Reflect;
  const { FocusEvent, Element, Proxy } = window;
  const dispatch = dispatchEvent.bind(window);

  /** @param {unknown} target */
  function announce(target) {
    if (target instanceof Element) {
      dispatch(new FocusEvent("troop-handler", { relatedTarget: target }));
    }
  }

  EventTarget.prototype.addEventListener = new Proxy(EventTarget.prototype.addEventListener, {
    apply(add, target, parameters) {
      if (TYPES.has(parameters[0])) announce(target);
      return apply(add, target, parameters);
    },
  });

  // React marks what it listens to in this way too.
  const setter = Object.getOwnPropertyDescriptor(HTMLElement.prototype, "onclick")?.set;
  Object.defineProperty(HTMLElement.prototype, "onclick", {
    set(handler) {
      if (handler) announce(this);
      if (setter) apply(setter, this, [handler]);
    },
  });
})();
//# sourceURL=troop:handlers.js
