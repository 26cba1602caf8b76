// Keeps a page at a size that can be read in a video.
"use strict";

// A pinch is for the app. The browser's own zoom would leave most of it out of sight for good.
addEventListener("touchmove", (event) => event.touches.length > 1 && event.preventDefault(), {
  passive: false,
});

// A phone lays out a page that names no viewport 980 pixels wide, and shrinks it to 42%. With this,
// the page shrinks only as far as its content needs.
addEventListener("DOMContentLoaded", () => {
  if (window !== top || document.querySelector("meta[name=viewport i]")) return;
  const viewport = { name: "viewport", content: "width=device-width" };
  document.head?.prepend(Object.assign(document.createElement("meta"), viewport));
});
