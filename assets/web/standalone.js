// Brings the parts of a page with no server to life. PARTS holds the app's own chart, player and
// caption. What the reader has chosen goes after the # of the address, so a reload keeps it.

const REST_MS = 120;
const settings = new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
const nobodyListens = () => {};
// Plotly's script may come after this one, and only charts wait for it.
window.zsdaPlotly ??= new Promise((resolve) => {
  const look = () => window.Plotly && resolve(window.Plotly);
  document.addEventListener("load", look, { capture: true });
  look();
});

let resting;
function remember(name, value) {
  settings.set(name, value);
  // A notebook's frame has no address of its own.
  if (location.protocol === "about:") return;
  clearTimeout(resting);
  resting = setTimeout(() => history.replaceState(null, "", `#${settings}`), REST_MS);
}

function numbersOf(name, count) {
  const numbers = settings.get(name)?.split(",").map(parseFloat);
  return numbers?.length === count && numbers.every(Number.isFinite) ? numbers : null;
}

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function mountPlayer(parentElement, data) {
  data.position = numbersOf(data.name, 1)?.[0] ?? data.position;
  PARTS.player({ parentElement, data, setStateValue: nobodyListens });
  let noted = window.zsdaPlayers[data.name].text;
  window.addEventListener("zsda-frame", () => {
    const { text } = window.zsdaPlayers[data.name];
    if (text !== noted) remember(data.name, (noted = text));
  });
}

function mountDragged(parentElement, part, data) {
  const { name, limits } = data.dragged;
  if (settings.has(name)) data.dragged.value = numbersOf(name, limits.length);
  const setStateValue = (message, sent) => message === "release" && remember(name, sent.value ?? "");
  return PARTS[part]({ parentElement, data, setTriggerValue: nobodyListens, setStateValue });
}

async function mount(parentElement) {
  const { part, packed } = parentElement.dataset;
  const { shared = {}, ...data } = await unpack(packed);
  // A site keeps each large value once, in a script of its own.
  for (const key in shared) data[key] = await unpack(window.zsdaShared[shared[key]]);
  if (data.dragged && part === "chart") parentElement.style.minHeight = ""; // it chooses its own height
  if (part === "player") return mountPlayer(parentElement, data);
  if (data.dragged) return mountDragged(parentElement, part, data);
  return PARTS[part]({ parentElement, data, setTriggerValue: nobodyListens, setStateValue: nobodyListens });
}

// Players go first, so that a chart opens at the right frame. Each chart is painted before the next.
const mounted = new WeakSet();
async function mountVisibleParts() {
  for (const kind of ["player", "caption", "live", "chart"]) {
    for (const element of document.querySelectorAll(`[data-part=${kind}]`)) {
      if (mounted.has(element) || element.closest("[hidden]")) continue;
      mounted.add(element);
      await mount(element);
      if (kind === "chart") await new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
    }
  }
}

// Calls `act` with the value of a group's radio button: first with `start`, then at each change.
function follow(group, start, act) {
  const buttons = [...group.querySelectorAll("input")];
  const first = buttons.find((button) => button.value === start) ?? buttons.find((button) => button.checked);
  if (first) {
    first.checked = true;
    act(first.value);
  }
  group.addEventListener("change", (event) => {
    act(event.target.value);
    mountVisibleParts();
  });
}

for (const choice of document.querySelectorAll(".choice")) {
  const { name } = choice.dataset;
  follow(choice.querySelector("fieldset"), settings.get(name), (value) => {
    for (const option of choice.querySelectorAll(":scope > [data-option]")) {
      option.hidden = option.dataset.option !== value;
    }
  });
  choice.querySelector("fieldset").addEventListener("change", (event) => remember(name, event.target.value));
}

// An answer lasts as long as the tab, and stays out of the address, which may be handed on.
function answers() {
  try {
    return window.sessionStorage;
  } catch {
    return {}; // a course site's frame may be denied all storage
  }
}

for (const question of document.querySelectorAll(".question")) {
  follow(question, answers()[location.pathname], (guess) => {
    answers()[location.pathname] = guess;
    const isRight = guess === question.dataset.answer;
    const shown = { unanswered: false, answered: true, right: isRight, wrong: !isRight };
    for (const element of document.querySelectorAll("[data-when]")) {
      element.hidden = !shown[element.dataset.when];
    }
  });
}

// In a notebook, the frame grows to fit.
if (window.frameElement?.srcdoc) {
  const fit = () => (window.frameElement.style.height = `${document.documentElement.offsetHeight + 1}px`);
  new ResizeObserver(fit).observe(document.body);
}

// A link that differs only in its settings loads nothing by itself.
window.addEventListener("hashchange", () => location.hash.includes("=") && location.reload());
mountVisibleParts();
