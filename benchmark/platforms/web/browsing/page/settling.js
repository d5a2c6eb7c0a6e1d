// Waits for a page to come to rest: for its short timers, its animations and its changes.
const QUIET_MS = 20, LONGEST_WAIT_MS = 1200, SHORT_TIMER_MS = 500, SHORT_ANIMATION_MS = 2000, LONGEST_TIMER_CHAIN = 3;
const CANVAS_FRAME_MS = 200, ANY_CHANGE = { subtree: true, childList: true, attributes: true, characterData: true };
const plainSetTimeout = setTimeout.bind(window), plainClearTimeout = clearTimeout.bind(window);
const now = performance.now.bind(performance);

// A timer that keeps setting itself again is a clock, and is not waited for.
page.timers = new Set();
let chain = 0;
window.setTimeout = (callback, delay, ...rest) => {
  if (typeof callback !== "function") return plainSetTimeout(callback, delay, ...rest);
  const link = chain + 1;
  const timer = plainSetTimeout(() => {
    page.timers.delete(timer);
    if (link <= LONGEST_TIMER_CHAIN && !(delay > SHORT_TIMER_MS)) page.changedAt = now();
    chain = link;
    plainSetTimeout(() => (chain = 0));
    callback.apply(window, rest);
  }, delay);
  if (link <= LONGEST_TIMER_CHAIN && !(delay > SHORT_TIMER_MS)) page.timers.add(timer);
  return timer;
};
window.clearTimeout = window.clearInterval = (timer) => {
  page.timers.delete(timer);
  plainClearTimeout(timer);
};

// Short transitions and animations jump to their end, which fires their events. Endless ones are paused.
page.finishAnimations = () => {
  page.roots = page.roots.filter((root) => root.deref());
  let finished = false;
  for (const animation of [document, ...page.roots.map((root) => root.deref())].flatMap((root) => root.getAnimations())) {
    const end = animation.effect?.getComputedTiming().endTime;
    if (animation.playState !== "running" || !animation.playbackRate) continue;
    if (end === Infinity) animation.pause();
    if (end <= SHORT_ANIMATION_MS) {
      animation.finish();
      finished = true;
    }
  }
  return finished;
};

function frames(view) {
  const own = [...view.document.querySelectorAll("iframe, frame, object")].filter((frame) => frame.contentDocument);
  return [view, ...own.flatMap((frame) => frames(frame.contentWindow))];
}

const pause = (milliseconds) => new Promise((resolve) => plainSetTimeout(resolve, milliseconds));
const plainAnimationFrame = requestAnimationFrame.bind(window);
const nextFrame = () => Promise.race([new Promise((resolve) => plainAnimationFrame(resolve)), pause(200)]);

// A loop that only redraws a canvas, as a chart's animation does, changes no widget. Drawing is costly, so it is slowed.
let frame = null;
const frameWatcher = new MutationObserver(() => {
  page.changedAt = now();
  frameWatcher.disconnect();
});
const wantedFrames = new Set(), clearRect = CanvasRenderingContext2D.prototype.clearRect;
CanvasRenderingContext2D.prototype.clearRect = function (...box) {
  if (frame) frame.redraws = true;
  return clearRect.apply(this, box);
};
window.requestAnimationFrame = (callback) => {
  const previous = frame;
  const run = (time) => {
    if (!wantedFrames.delete(id)) return;
    frame = { startedAt: now() };
    frameWatcher.observe(document, ANY_CHANGE);
    try {
      callback.call(window, time);
    } finally {
      frame = null;
    }
  };
  const id = plainAnimationFrame((time) => {
    if (previous?.redraws && !(page.changedAt >= previous.startedAt)) plainSetTimeout(() => plainAnimationFrame(run), CANVAS_FRAME_MS);
    else run(time);
  });
  wantedFrames.add(id);
  return id;
};
window.cancelAnimationFrame = (id) => void wantedFrames.delete(id);

// A page that loads under the mouse may hear of it before its listeners are set, as for a tooltip. So it is told again, once.
let hasRested = false;
function repeatHover() {
  const hovered = hasRested ? [] : [...document.querySelectorAll(":hover")];
  hasRested = true;
  hovered.at(-1)?.dispatchEvent(new MouseEvent("mouseover", { bubbles: true }));
  for (const element of hovered) element.dispatchEvent(new MouseEvent("mouseenter"));
  return hovered.length > 0;
}

// An animation of jQuery's may only scroll, which changes no element.
const isWorking = (view) => view.document?.readyState !== "complete" || view.__guibench?.timers.size || view.jQuery?.timers?.length;

// A page that never rests is left after LONGEST_WAIT_MS.
page.settle = async () => {
  const start = (page.changedAt = now());
  const watcher = new MutationObserver(() => (page.changedAt = now()));
  for (let isBusy = true; isBusy && now() - start < LONGEST_WAIT_MS; ) {
    const views = frames(window), since = now();
    for (const view of views) watcher.observe(view.document, ANY_CHANGE);
    const finishAnimations = () => views.map((view) => view.__guibench?.finishAnimations()).some(Boolean);
    const animated = finishAnimations();
    // One frame lays the page out, and the next tells it what is now under the mouse, however slow the machine is.
    await Promise.all([pause(QUIET_MS), nextFrame().then(nextFrame)]);
    isBusy = finishAnimations() || animated || page.changedAt > since || views.some(isWorking) || repeatHover();
  }
  watcher.disconnect();
  return true;
};
