// Runs in every frame before the app's own scripts. It notes what a page can't be asked afterwards: its listeners, closed
// shadow roots, requests in flight and server errors. SEED and MEASURES_SCRIPTS are set before it.
const page = { listeners: new WeakMap(), shadows: new WeakMap(), requests: 0, changedAt: 0, openSelect: null };
Object.defineProperty(window, "__guibench", { value: page });

const KINDS = { click: 1, dblclick: 1, mousedown: 1, mouseup: 1, pointerdown: 1, pointerup: 1, contextmenu: 2 };
const listen = EventTarget.prototype.addEventListener;
EventTarget.prototype.addEventListener = function (type, ...rest) {
  if (KINDS[type] && this instanceof Element) page.listeners.set(this, page.listeners.get(this) | KINDS[type]);
  return listen.call(this ?? window, type, ...rest);
};

const attachShadow = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (options) {
  const root = attachShadow.call(this, options);
  page.shadows.set(this, root);
  return root;
};

const ended = () => {
  page.requests--;
  page.changedAt = performance.now();
};
const plainFetch = window.fetch;
window.fetch = function (...given) {
  page.requests++;
  return plainFetch.apply(window, given).finally(ended);
};
const send = XMLHttpRequest.prototype.send;
XMLHttpRequest.prototype.send = function (...given) {
  page.requests++;
  listen.call(this, "loadend", ended, { once: true });
  return send.apply(this, given);
};

page.routeOf = (entry) => decodeURIComponent(entry?.serverTiming?.find((one) => one.name === "route")?.description ?? "");
const reportErrors = (entries) => {
  for (const entry of entries) {
    if (entry.responseStatus >= 500) __guibenchError(JSON.stringify([entry.responseStatus, entry.name, page.routeOf(entry)]));
  }
};
const responses = new PerformanceObserver((list) => reportErrors(list.getEntries()));
responses.observe({ entryTypes: ["navigation", "resource"] });
page.flush = () => reportErrors(responses.takeRecords());

// An explorer has one tab, so what would open another opens in this one.
const retarget = (element) => {
  const target = element?.target || document.querySelector("base[target]")?.target;
  const isFrame = [...document.querySelectorAll("iframe, frame")].some((frame) => frame.name === target);
  if (element && typeof target === "string" && !isFrame && !["_self", "_top", "_parent"].includes(target)) element.target = "_top";
};
listen.call(window, "click", (event) => retarget(event.composedPath().find((one) => one.matches?.("a, area"))), true);
listen.call(window, "submit", (event) => retarget(event.target), true);
window.open = (url) => {
  if (url) top.location.assign(new URL(url, location.href));
  return top;
};
window.print = window.close = () => {};

let state = SEED + 1;
Math.random = () => {
  state = (state + 0x9e3779b9) | 0;
  let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
  return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
};

// Transitions and a blinking caret only cost waiting and CPU.
const still = new CSSStyleSheet();
still.replaceSync(`*, ::before, ::after { transition-duration: 0s !important; transition-delay: 0s !important;
  animation-duration: 0s !important; animation-delay: 0s !important; animation-iteration-count: 1 !important;
  scroll-behavior: auto !important; caret-color: transparent !important }`);
document.adoptedStyleSheets = [still];

// V8 forgets the coverage of a page that is left, so the debugger is given a moment to collect it.
if (MEASURES_SCRIPTS) {
  // Before any of the app's scripts is also the one moment at which the measuring can start anew without a loss.
  page.collectGarbage = window.gc;
  if (window === top) (function pageStarts() { debugger; })();
  window.navigation?.addEventListener("navigate", (event) => {
    if (!event.destination.sameDocument) debugger;
  });
}
