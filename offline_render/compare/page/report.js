// Shows the outcomes in the page's JSON blocks. Their text only ever goes into `textContent`.
"use strict";

const FLICKER_MS = 500;
const LARGEST_ZOOM = 64;
const WORST_PIXEL_ZOOM = 16;
const MARKER_FROM_ZOOM = 4;
const LONG_STEP_PIXELS = 16;
const WIPE_STEP_PERCENT = 5;
const CAPTIONS = { expected: "Expected", actual: "Actual", heat: "Heat map" };

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const parsed = (kind) => all(`script.${kind}`).map((block) => JSON.parse(block.textContent));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const [run] = parsed("run");
const outcomes = parsed("outcome");
const figures = all("figure");
const state = {
  index: 0,
  pictures: {}, // canvases by the keys of CAPTIONS
  size: [1, 1],
  mode: "side",
  zoom: null, // screen pixels for each of the picture's; null fits it in
  centre: [0, 0],
  pixel: [0, 0],
  flickerShows: "actual",
  flickering: false,
};

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// Pictures

async function decoded(url) {
  const image = Object.assign(new Image(), { src: url });
  await image.decode();
  const canvas = Object.assign(element("canvas"), { width: image.width, height: image.height });
  canvas.getContext("2d", { willReadFrequently: true }).drawImage(image, 0, 0);
  return canvas;
}

function valuesOf(picture, x, y, width = 1, height = 1) {
  return picture.getContext("2d").getImageData(x, y, width, height).data;
}

// The heat map grows lighter with the error, so the worst pixel is its lightest.
function worstPixel() {
  const [width, height] = state.size;
  if (!state.pictures.heat) return [width >> 1, height >> 1];
  const values = valuesOf(state.pictures.heat, 0, 0, width, height);
  const lightness = (at) => values[4 * at] + values[4 * at + 1] + values[4 * at + 2];
  let worst = 0;
  for (let at = 1; at < width * height; at++) {
    if (lightness(at) > lightness(worst)) worst = at;
  }
  return [worst % width, Math.floor(worst / width)];
}

// Drawing

const mode = () => (state.pictures.heat ? state.mode : "side");

function currentZoom() {
  const { clientWidth, clientHeight } = figures[0].lastChild;
  const fitting = Math.min(clientWidth / state.size[0], clientHeight / state.size[1]);
  return state.zoom ?? (fitting >= 1 ? Math.floor(fitting) : fitting);
}

function originOn(canvas) {
  const centre = state.zoom ? state.centre : state.size.map((side) => side / 2);
  const sides = [canvas.clientWidth, canvas.clientHeight];
  return sides.map((side, axis) => Math.round(side / 2 - centre[axis] * currentZoom()));
}

function paint(figure, name) {
  const canvas = figure.lastChild;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  const zoom = currentZoom();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.translate(...originOn(canvas));
  context.scale(zoom, zoom);
  context.imageSmoothingEnabled = zoom < 1;
  if (!state.pictures[name]) return;
  context.drawImage(state.pictures[name], 0, 0);
  if (mode() === "wipe") paintWipe(context, canvas, zoom);
  if (state.zoom >= MARKER_FROM_ZOOM) {
    for (const [color, width] of [["#000", 3], ["#fff", 1]]) {
      Object.assign(context, { strokeStyle: color, lineWidth: width / zoom });
      context.strokeRect(...state.pixel, 1, 1);
    }
  }
}

// The slider spans the part of the picture that is in view.
function paintWipe(context, canvas, zoom) {
  const [width, height] = state.size;
  const [left] = originOn(canvas);
  const [from, to] = [0, canvas.clientWidth].map((x) => clamp((x - left) / zoom, 0, width));
  const edge = Math.round(from + ((to - from) * byId("wipe").value) / 100);
  context.clearRect(0, 0, edge, height);
  context.drawImage(state.pictures.expected, 0, 0, edge, height, 0, 0, edge, height);
  context.fillStyle = "#fff";
  context.fillRect(edge - 1 / zoom, 0, 2 / zoom, height);
}

function pixelText() {
  const sides = ["expected", "actual"].filter((name) => state.pictures[name]);
  const values = sides.map((name) => {
    const [red, green, blue, alpha] = valuesOf(state.pictures[name], ...state.pixel);
    return `${name} ${red} ${green} ${blue}${alpha < 255 ? `, alpha ${alpha}` : ""}`;
  });
  return sides.length ? [`Pixel (${state.pixel.join(", ")})`, ...values].join(" · ") : "";
}

function draw() {
  const names = {
    side: ["expected", "actual"],
    wipe: ["actual"],
    flicker: [state.flickerShows],
    heat: ["heat"],
  }[mode()];
  for (const button of all("[data-mode]")) {
    button.setAttribute("aria-pressed", button.dataset.mode === mode());
    button.disabled = button.dataset.mode !== "side" && !state.pictures.heat;
  }
  for (const control of all("[data-for]")) control.hidden = control.dataset.for !== mode();
  byId("pixel").value = pixelText();
  figures[1].hidden = names.length < 2;
  names.forEach((name, index) => {
    const caption = CAPTIONS[name] + (state.pictures[name] ? "" : ": none");
    figures[index].firstChild.textContent = mode() === "wipe" ? "Expected | Actual" : caption;
  });
  names.forEach((name, index) => paint(figures[index], name));
  byId("zoom").value = `${Math.round(100 * currentZoom())}%`;
}

function change(values) {
  Object.assign(state, values);
  draw();
}

// Actions

async function select(wanted) {
  const index = clamp(wanted, 0, outcomes.length - 1);
  const outcome = outcomes[index];
  state.index = index;
  const names = Object.keys(CAPTIONS).filter((name) => outcome[name]);
  const pictures = await Promise.all(names.map((name) => decoded(outcome[name])));
  if (state.index !== index) return; // another was chosen meanwhile

  const buttons = all("#list button");
  const hadFocus = buttons.includes(document.activeElement);
  buttons.forEach((button, at) => {
    button.setAttribute("aria-current", at === index);
    button.tabIndex = at === index ? 0 : -1;
  });
  if (hadFocus) buttons[index].focus();
  buttons[index].scrollIntoView({ block: "nearest" });
  byId("name").textContent = outcome.name;
  byId("measures").textContent = outcome.measures;
  byId("reasons").replaceChildren(...outcome.reasons.map((reason) => element("li", reason)));
  byId("stage").hidden = byId("controls").hidden = !names.length;
  byId("no-pictures").hidden = names.length > 0;

  state.pictures = Object.fromEntries(names.map((name, at) => [name, pictures[at]]));
  state.size = ["width", "height"].map((side) => Math.max(1, ...pictures.map((p) => p[side])));
  change({ zoom: null, pixel: worstPixel() });
}

function zoomOn(pixel, zoom) {
  change({ pixel, zoom, centre: pixel.map((at) => at + 0.5) });
}

function zoomBy(steps) {
  const round = steps > 0 ? Math.floor : Math.ceil;
  const zoom = 2 ** (round(Math.log2(currentZoom())) + steps);
  zoomOn(state.pixel, clamp(zoom, 1 / LARGEST_ZOOM, LARGEST_ZOOM));
}

const inside = (pixel) => pixel.map((at, axis) => clamp(Math.floor(at), 0, state.size[axis] - 1));

function movePixel(step, event) {
  const length = event.shiftKey ? LONG_STEP_PIXELS : 1;
  zoomOn(inside(state.pixel.map((at, axis) => at + length * step[axis])), state.zoom);
}

function setMode(name) {
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  change({ mode: name, flickering: name === "flicker" && !calm });
}

function flip(flickering) {
  const flickerShows = state.flickerShows === "actual" ? "expected" : "actual";
  change({ mode: "flicker", flickerShows, flickering });
}

function moveWipe(percent) {
  byId("wipe").valueAsNumber += percent;
  setMode("wipe");
}

const KEYS = {
  1: () => setMode("side"),
  2: () => setMode("wipe"),
  3: () => setMode("flicker"),
  4: () => setMode("heat"),
  0: () => change({ zoom: null }),
  j: () => select(state.index + 1),
  k: () => select(state.index - 1),
  f: () => flip(false),
  w: () => zoomOn(worstPixel(), WORST_PIXEL_ZOOM),
  "+": () => zoomBy(1),
  "=": () => zoomBy(1),
  "-": () => zoomBy(-1),
  ",": () => moveWipe(-WIPE_STEP_PERCENT),
  ".": () => moveWipe(WIPE_STEP_PERCENT),
  arrowleft: (event) => movePixel([-1, 0], event),
  arrowright: (event) => movePixel([1, 0], event),
  arrowup: (event) => movePixel([0, -1], event),
  arrowdown: (event) => movePixel([0, 1], event),
};
const KEYS_IN_LIST = { arrowup: KEYS.k, arrowdown: KEYS.j };

function onKey(event) {
  const key = event.key.toLowerCase();
  const action = (event.target.closest("#list") && KEYS_IN_LIST[key]) || KEYS[key];
  const isSliding = event.target === byId("wipe") && key.startsWith("arrow");
  if (!action || isSliding || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event);
}

// Hovering marks a pixel. Dragging moves the wipe, or else a zoomed picture.
function onPointer(event) {
  const canvas = event.currentTarget;
  const origin = originOn(canvas);
  const zoom = currentZoom();
  const at = [event.offsetX, event.offsetY].map((place, axis) => (place - origin[axis]) / zoom);
  if (event.buttons && state.zoom) {
    const moved = [event.movementX, event.movementY];
    state.centre = state.centre.map((place, axis) => place - moved[axis] / zoom);
  } else if (event.buttons && mode() === "wipe") {
    byId("wipe").value = (100 * at[0]) / state.size[0];
  }
  change({ pixel: inside(at) });
}

// Start

document.title = byId("title").textContent = run.title;
const omitted = outcomes.length < run.compared ? ` The ${outcomes.length} worst are listed.` : "";
byId("totals").textContent = `${run.failed} of ${run.compared} failed.${omitted}`;
outcomes.forEach((outcome, index) => {
  const button = element("button");
  button.append(element("b", outcome.status, outcome.status), element("span", outcome.name));
  button.onclick = () => select(index);
  byId("list").appendChild(element("li")).append(button);
});
for (const [levels, color] of run.heatScale) {
  byId("scale").appendChild(element("span", levels)).style.borderColor = `rgb(${color})`;
}
for (const button of all("[data-mode]")) button.onclick = () => setMode(button.dataset.mode);
const BUTTON_KEYS = { "zoom-in": "+", "zoom-out": "-", fit: "0", worst: "w", flip: "f" };
for (const [id, key] of Object.entries(BUTTON_KEYS)) byId(id).onclick = KEYS[key];
for (const canvas of all("canvas")) {
  canvas.onpointermove = canvas.onpointerdown = onPointer;
  canvas.ondblclick = KEYS["+"];
}
byId("wipe").oninput = draw;
document.onkeydown = onKey;
new ResizeObserver(draw).observe(byId("stage"));
setInterval(() => state.flickering && flip(true), FLICKER_MS);
select(0);
