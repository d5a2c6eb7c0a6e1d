// Reads a page's widgets, and does what a mouse can't. It follows hooks.js, in the top frame alone.
const CONTROLS = {
  A: "link", AREA: "link", BUTTON: "button", SELECT: "select", OPTION: "option", TEXTAREA: "textbox", SUMMARY: "button",
};
const INPUTS = {
  button: "button", submit: "button", reset: "button", image: "button", file: "button", checkbox: "checkbox", radio: "radio",
  range: "slider",
};
const ROLES = new Set(`button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem combobox
  slider`.split(/\s+/));
const SKIPPED = new Set(["SCRIPT", "STYLE", "HEAD", "TEMPLATE", "NOSCRIPT"]);
const MOST_WIDGETS = 600, ROW = 32;
const wait = setTimeout.bind(window);
const short = (text) => (text ?? "").replace(/\s+/g, " ").trim().slice(0, 200).toWellFormed();
const hooksOf = (element) => element.ownerDocument.defaultView.__guibench ?? page;
let elements = [];

function roleOf(element, style, parentStyle) {
  const tag = element.tagName.toUpperCase(), given = element.getAttribute("role");
  if (tag === "INPUT") return INPUTS[element.type] ?? "textbox";
  if (element.isContentEditable && !element.parentElement?.isContentEditable) return "textbox";
  if (tag === "SELECT") return element.multiple || element.size > 1 ? "" : "select";
  if (tag === "TEXTAREA") return "textbox";
  if (ROLES.has(given)) return given;
  if (CONTROLS[tag] && (tag !== "A" || element.hasAttribute("href"))) return CONTROLS[tag];
  if (tag === "LABEL" && ["checkbox", "radio"].includes(element.control?.type)) return "label";
  if (tag === "BODY" || tag === "HTML" || tag === "LABEL") return "";
  const listens = hooksOf(element).listeners.get(element) || element.onclick || element.onmousedown || element.oncontextmenu;
  return listens || (style.cursor === "pointer" && parentStyle?.cursor !== "pointer") ? "clickable" : "";
}

function childrenOf(element) {
  const shadow = element.shadowRoot ?? hooksOf(element).shadows.get(element);
  if (element.tagName === "SLOT" && element.assignedElements().length) return element.assignedElements();
  return (shadow ?? element).children;
}

// The part of the element that shows, in the top frame's pixels, and a point of it that nothing covers.
function placeOf(element, view) {
  const root = element.getRootNode();
  for (const box of element.getClientRects()) {
    const left = Math.max(box.left + view.x, view.left), right = Math.min(box.right + view.x, view.right);
    const top = Math.max(box.top + view.y, view.top), bottom = Math.min(box.bottom + view.y, view.bottom);
    if (right - left < 2 || bottom - top < 2) continue;
    for (const [across, down] of [[0.5, 0.5], [0.15, 0.2], [0.85, 0.8]]) {
      const x = left + (right - left) * across, y = top + (bottom - top) * down;
      const hit = root.elementFromPoint(x - view.x, y - view.y);
      const isOwn = hit && (element.contains(hit) || (hit.assignedSlot && element.contains(hit.assignedSlot)) ||
        (hit === root.host && element.querySelector("slot")) || (element.labels && hit.closest("label")?.control === element));
      if (isOwn && view.uncovered(x, y)) return { bounds: [left, top, right, bottom].map(Math.round), point: [x, y] };
    }
  }
  return null;
}

function labelOf(element) {
  const named = element.getAttribute("aria-labelledby");
  const label = named ? element.getRootNode().getElementById(named.split(" ")[0]) : element.labels?.[0];
  const words = label && [...label.childNodes].filter((node) => !node.contains(element)).map((node) => node.textContent);
  return short(element.getAttribute("aria-label") || words?.join(" ") || element.getAttribute("title") ||
    element.getAttribute("alt") || element.querySelector("img[alt]")?.alt);
}

function textOf(element, role) {
  if (role === "select") return short(element.selectedOptions[0]?.text);
  if (element.type === "password") return "•".repeat(Math.min(element.value.length, 40));
  if (element.matches("input, textarea")) return ["checkbox", "radio"].includes(role) ? "" : short(element.value);
  const slotted = [...element.querySelectorAll("slot")].flatMap((slot) => slot.assignedNodes().map((node) => node.textContent));
  return short([element.innerText ?? element.textContent, ...slotted].join(" "));
}

function describe(element, role) {
  const field = role === "label" ? element.control : element;
  const isField = field.matches("input, textarea, select");
  const types = (role === "textbox" || (isField && role === "slider")) && !field.readOnly;
  const link = element.closest("a[href], area[href]");
  return {
    role: role === "label" ? field.type : role,
    text: textOf(element, role),
    description: labelOf(element),
    resource_id: short((isField && field.getAttribute("name")) || field.getAttribute("id")),
    hint: short(field.getAttribute("placeholder")),
    input_type: field.tagName === "INPUT" ? field.type : "",
    editable: types,
    clickable: !types,
    long_clickable: Boolean(hooksOf(element).listeners.get(element) & 2 || element.oncontextmenu),
    checked: Boolean(field.checked) || element.getAttribute("aria-checked") === "true",
    selected: element.selected === true || element.getAttribute("aria-selected") === "true",
    enabled: !field.matches(":disabled") && element.getAttribute("aria-disabled") !== "true",
    href: link === element && typeof link.href === "string" ? link.href : "",
  };
}

const overflows = (element) => element.scrollHeight > element.clientHeight + 4 || element.scrollWidth > element.clientWidth + 4;

function readWidgets() {
  const widgets = [];
  elements = [];
  const add = (element, parent, place, details) => {
    elements.push(element);
    return widgets.push({ parent, ...place, ...details }) - 1;
  };
  function visit(element, parent, view, parentStyle, inControl) {
    if (SKIPPED.has(element.tagName) || widgets.length >= MOST_WIDGETS) return;
    const style = element.ownerDocument.defaultView.getComputedStyle(element);
    if (style.display === "none") return;
    const box = element.getBoundingClientRect();
    const shows = box.bottom + view.y > view.top && box.top + view.y < view.bottom && style.visibility === "visible";
    // What lies far off the screen is not searched, since a long table would take most of a step.
    if (!shows && box.height > 0 && element.matches("tr, li") && !element.querySelector("ul, [class*=menu]")) return;
    let role = shows ? roleOf(element, style, parentStyle) : "";
    // A container that listens for its children is not itself the thing to press.
    const isContainer = role === "clickable" && box.width * box.height > (innerWidth * innerHeight) / 2;
    if (isContainer || (role === "label" && element.control.getClientRects().length && placeOf(element.control, view))) role = "";
    const isFrame = element.matches("iframe, frame");
    const scrolls = shows && !role && /auto|scroll/.test(style.overflow) && overflows(element) && element !== document.scrollingElement;
    const ownText = () => short([...element.childNodes].filter((node) => node.nodeType === 3).map((node) => node.data).join(" "));
    const isPicture = element.matches("img, svg, canvas, video");
    let place;
    if (role && (place = placeOf(element, view))) {
      parent = add(element, parent, place, describe(element, role));
      if (role === "select" || role === "textbox") return;
      inControl = true;
    } else if (isFrame && shows && element.contentDocument?.documentElement && (place = placeOf(element, view))) {
      const [left, top, right, bottom] = place.bounds, outer = view, inner = element.contentDocument;
      const uncovered = (x, y) => element.getRootNode().elementFromPoint(x - outer.x, y - outer.y) === element && outer.uncovered(x, y);
      const x = box.left + view.x + element.clientLeft, y = box.top + view.y + element.clientTop;
      const scroller = inner.scrollingElement ?? inner.documentElement;
      parent = add(scroller, parent, place, { role: "frame", scrollable: overflows(scroller) });
      return visit(inner.documentElement, parent, { x, y, left, top, right, bottom, uncovered }, null, false);
    } else if (scrolls && (place = placeOf(element, view))) {
      parent = add(element, parent, place, { role: "group", scrollable: true });
    } else if (shows && !inControl && (isPicture || ownText()) && (place = placeOf(element, view))) {
      add(element, parent, place, isPicture ? { role: "image", description: labelOf(element) } : { role: "text", text: ownText() });
    }
    for (const child of childrenOf(element)) visit(child, parent, view, style, inControl);
  }
  const view = { x: 0, y: 0, left: 0, top: 0, right: innerWidth, bottom: innerHeight, uncovered: () => true };
  const whole = { bounds: [0, 0, innerWidth, innerHeight], point: [innerWidth / 2, innerHeight / 2] };
  const { select, first } = page.openSelect?.select.isConnected ? page.openSelect : {};
  if (select) {
    // The browser draws an open select box outside the page, so its options are laid out here, as a phone shows them.
    const rows = Math.floor(innerHeight / ROW), options = [...select.options];
    add(select, -1, whole, { role: "listbox", scrollable: options.length > rows });
    options.slice(first, first + rows).forEach((option, row) => {
      const details = { role: "option", text: short(option.text), clickable: true, selected: option.selected, enabled: !option.disabled };
      add(option, 0, { bounds: [0, row * ROW, innerWidth, (row + 1) * ROW], point: [innerWidth / 2, (row + 0.5) * ROW] }, details);
    });
    return widgets;
  }
  const scroller = document.scrollingElement ?? document.documentElement;
  add(scroller, -1, whole, { role: "page", scrollable: Boolean(scroller) && overflows(scroller) });
  if (document.documentElement) visit(document.documentElement, 0, view, null, false);
  return widgets;
}

function frames(view) {
  const own = [...view.document.querySelectorAll("iframe, frame")].filter((frame) => frame.contentDocument);
  return [view, ...own.flatMap((frame) => frames(frame.contentWindow))];
}

// Waits until no request is in flight and nothing has changed for a moment. A page that never rests is read anyway.
page.read = async (quietFor, changesUntil, requestsUntil) => {
  const start = (page.changedAt = performance.now());
  const watcher = new MutationObserver(() => (page.changedAt = performance.now()));
  watcher.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  for (;;) {
    await new Promise((resolve) => wait(resolve, quietFor));
    const now = performance.now();
    const loading = frames(window).some((view) => view.document.readyState !== "complete" || view.__guibench?.requests > 0);
    if (loading ? now - start > requestsUntil : now - page.changedAt >= quietFor || now - start > changesUntil) break;
  }
  watcher.disconnect();
  for (const view of frames(window)) view.__guibench?.flush();
  const entry = performance.getEntriesByType("navigation")[0];
  const about = { url: location.href, status: entry?.responseStatus, type: document.contentType, loaded: entry?.name };
  return JSON.stringify({ ...about, route: page.routeOf(entry), widgets: readWidgets() });
};

page.links = () => frames(window).flatMap((view) => [...view.document.querySelectorAll("a[href], iframe[src]")].map((one) => one.href ?? one.src));

function setValue(element, value) {
  const prototype = Object.getPrototypeOf(element);
  Object.getOwnPropertyDescriptor(prototype, "value").set.call(element, value);
  for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

page.open = (index) => (page.openSelect = { select: elements[index], first: 0 }) && null;
page.choose = (index) => {
  const { select } = page.openSelect;
  page.openSelect = null;
  if (index > 0 && !elements[index].selected) setValue(select, elements[index].value);
};

page.scroll = (index, across, down) => {
  if (page.openSelect) {
    const rows = Math.floor(innerHeight / ROW), last = Math.max(0, page.openSelect.select.options.length - rows);
    page.openSelect.first = Math.max(0, Math.min(last, page.openSelect.first + Math.round(down / ROW)));
  } else {
    elements[index].scrollBy({ left: across, top: down, behavior: "instant" });
  }
};

// Gives whether the text is still to be typed. A date, a colour or a slider takes no keys, and is set here.
page.prepareTyping = (index, text) => {
  const element = elements[index];
  element.focus();
  if (element.matches("input") && !/^(text|search|email|url|tel|password|number)$/.test(element.type)) {
    setValue(element, text);
    return false;
  }
  if (element.select) element.select();
  else element.ownerDocument.getSelection().selectAllChildren(element);
  return true;
};
