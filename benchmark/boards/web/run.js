"use strict";
// A run's scenes or paths, from RUN in samples.js. Text only ever enters the page as text nodes.
const SVG_TAGS = new Set(["svg", "g", "rect", "text", "title"]);
const samples = document.getElementById("samples");

function make(tag, attributes = {}, ...children) {
  const node = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function whenOpened(summary, fill) {
  const details = make("details", {}, make("summary", {}, summary));
  details.addEventListener("toggle", () => fill(details), { once: true });
  return details;
}

function asText(value) {
  if (Array.isArray(value) && value.every((part) => typeof part === "string")) return value.map(asText).join("\n");
  if (typeof value !== "string") return JSON.stringify(value);
  try {
    return value.startsWith("{") ? JSON.stringify(JSON.parse(value), null, 1) : value;
  } catch {
    return value;
  }
}

// Called by a scene's own script under traces/, which is loaded when its reasoning is opened.
function showTrace(number, trace) {
  const steps = trace.map(({ step, ...fields }) => {
    const parts = Object.entries(fields).flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, asText(value))]);
    return make("li", {}, make("b", {}, String(step)), make("dl", {}, ...parts));
  });
  document.getElementById(`trace-${number}`)?.append(make("ol", { class: "trace" }, ...steps));
}

function drawBox([x, y, width, height, label, kind, score], side, fontSize) {
  const words = score === null ? label : `${label} ${score.toFixed(2)}`;
  const top = side === "truth" ? y + height + fontSize : Math.max(y - fontSize / 4, fontSize);
  return make(
    "g",
    { class: `box ${side}`, "data-kind": kind },
    make("title", {}, `${side === "truth" ? "truth" : "prediction"}: ${words} (${kind})`),
    make("rect", { x, y, width, height }),
    make("text", { x, y: top, "font-size": fontSize }, words),
  );
}

function drawScene(scene, shown) {
  const [width, height] = scene.size;
  const boxes = ["truth", "found"].flatMap((side) =>
    scene[side].filter((box) => shown(side, box)).map((box) => drawBox(box, side, width / 42)),
  );
  const frame = make("div", { class: "frame" }, make("svg", { viewBox: `0 0 ${width} ${height}` }, ...boxes));
  if (scene.image) frame.prepend(make("img", { src: `${RUN.root}images/${scene.image}`, alt: "", loading: "lazy" }));
  const figure = make("figure", { class: "scene" }, frame, make("figcaption", {}, [scene.name, scene.app].filter(Boolean).join(" · ")));
  if ("trace" in scene) {
    const load = (details) => {
      details.id = `trace-${scene.trace}`;
      details.append(make("script", { src: `traces/${scene.trace}.js` }));
    };
    figure.append(whenOpened("Reasoning, step by step", load));
  }
  return figure;
}

function showScenes() {
  const hidden = new Set();
  const shown = (side, box) => !hidden.has(`${side} ${box[5]}`);
  let page = 0;

  function draw() {
    const has = (scene) => ["truth", "found"].some((side) => scene[side].some((box) => shown(side, box)));
    const scenes = hidden.size ? RUN.scenes.filter(has) : RUN.scenes;
    const pages = Math.max(1, Math.ceil(scenes.length / RUN.pageSize));
    page = Math.min(page, pages - 1);
    const turn = (words, step) => {
      const button = make("button", { type: "button" }, words);
      button.disabled = page + step < 0 || page + step >= pages;
      button.addEventListener("click", () => draw((page += step)));
      return button;
    };
    const place = ` Page ${page + 1} of ${pages} (${scenes.length} scenes) `;
    document.getElementById("pager").replaceChildren(turn("Previous", -1), place, turn("Next", 1));
    samples.replaceChildren(...scenes.slice(page * RUN.pageSize, (page + 1) * RUN.pageSize).map((scene) => drawScene(scene, shown)));
  }

  for (const [side, title] of [["found", "Predictions (solid)"], ["truth", "Truth (dashed)"]]) {
    const counts = new Map();
    for (const scene of RUN.scenes) for (const box of scene[side]) counts.set(box[5], (counts.get(box[5]) ?? 0) + 1);
    const choices = [...counts].sort().map(([kind, count]) => {
      const input = make("input", { type: "checkbox", checked: "", name: side, value: kind });
      input.addEventListener("change", () => draw(hidden[input.checked ? "delete" : "add"](`${side} ${kind}`)));
      return make("label", { "data-kind": kind }, input, `${kind} (${count})`);
    });
    if (choices.length) document.getElementById("filters").append(make("fieldset", {}, make("legend", {}, title), ...choices));
  }
  samples.className = "scenes";
  draw();
}

function stepTable(steps, first) {
  const seen = new Set();
  const rows = steps.map((step, at) => {
    const isNew = !seen.has(step[2]) && seen.add(step[2]);
    return make("tr", isNew ? { class: "new" } : {}, ...[first + at, ...step].map((text) => make("td", {}, String(text))));
  });
  const head = make("tr", {}, ...["step", "action", "result", "activity (bold when new)"].map((name) => make("th", {}, name)));
  return make("div", { class: "scroll" }, make("table", {}, make("thead", {}, head), make("tbody", {}, ...rows)));
}

function showPaths() {
  for (const { app, declared, steps, crashes } of RUN.paths) {
    samples.append(whenOpened(`${app} (${declared} declared activities)`, (details) => details.append(stepTable(steps, 0))));
    for (const [signature, first, last] of crashes) {
      samples.append(whenOpened(`${app} crashed: ${signature}`, (details) => details.append(stepTable(steps.slice(first, last + 1), first))));
    }
  }
}

function showNeighbours() {
  const rows = Object.entries(RUN.neighbours).map(([id, found]) => make("tr", {}, make("td", {}, id), make("td", {}, found.join(", "))));
  const head = make("tr", {}, make("th", {}, "query"), make("th", {}, "nearest screens of other apps"));
  const table = make("table", {}, make("thead", {}, head), make("tbody", {}, ...rows));
  samples.append(whenOpened(`${rows.length} queries`, (details) => details.append(make("div", { class: "scroll" }, table))));
}

if (RUN.scenes) showScenes();
else if (RUN.neighbours) showNeighbours();
else if (RUN.paths) showPaths();
