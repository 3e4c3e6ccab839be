// The live chart: one Plotly node that outlives reruns. Marks glide to their new places, the zoom
// stays, and a chart with frames follows its player without asking the server.

const TOOLBAR_PX = 28;
// On a phone, a chart with a handle is lower, so that what follows the handle is in sight too.
const [NARROW_PX, NARROW_HEIGHT] = [500, 290];

function loadPlotly(url) {
  return (window.zsdaPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: url, onerror: reject });
    script.onload = () => resolve(window.Plotly);
    document.head.append(script);
  }));
}

// Arrays arrive as lists or as {dtype, bdata}; a frame replaces either whole.
const isGroup = (value) => value?.constructor === Object && !("bdata" in value);

function merge(base, change = {}) {
  const merged = { ...base };
  for (const [name, value] of Object.entries(change)) {
    merged[name] = isGroup(value) && isGroup(base[name]) ? merge(base[name], value) : value;
  }
  return merged;
}

// Plotly takes a point's symbol 0, the circle, for a missing one, and then reads through the symbols
// of all points. The text "0" means the same circle, and spares it that.
function withCirclesAsText(trace) {
  const symbols = trace.marker?.symbol;
  if (!["i1", "u1"].includes(symbols?.dtype)) return trace;
  const symbol = Array.from(atob(symbols.bdata), (byte) => byte.charCodeAt(0) || "0");
  return merge(trace, { marker: { symbol } });
}

function atFrame(figure, frame) {
  const data = figure.data.map((trace) => ({ ...trace }));
  frame?.data?.forEach((change, i) => {
    const index = frame.traces?.[i] ?? i;
    data[index] = merge(data[index], change);
  });
  return { data: data.map(withCirclesAsText), layout: structuredClone(merge(figure.layout, frame?.layout)) };
}

// Where every mark of every trace with a uid is, so that the next picture can start from there.
function places(plot) {
  const found = new Map();
  for (const trace of plot.querySelectorAll(".scatterlayer .trace")) {
    const uid = trace.__data__[0].trace._input.uid;
    if (!uid) continue;
    const note = (selector, style) =>
      trace.querySelectorAll(selector).forEach((node, i) => {
        found.set(`${uid} ${selector} ${node.__data__?.i ?? i}`, { node, ...style(node) });
      });
    note(".point", (node) => ({ at: node.getAttribute("transform")?.match(/-?\d[-\d.e]*/g) }));
    note("text", (node) => ({ at: [node.getAttribute("x"), node.getAttribute("y")], shift: true }));
    note(".js-line, .js-fill", (node) => ({ path: node.getAttribute("d") }));
  }
  return found;
}

// Returns a function that ends the glide at once.
function glide(before, after, duration) {
  const points = [];
  const timing = { duration, easing: "ease-in-out" };
  for (const [id, { node, at, shift, path }] of after) {
    const old = before.get(id);
    if (path && old?.path && path !== old.path) {
      node.animate({ d: [`path("${old.path}")`, `path("${path}")`] }, timing);
    } else if (at && old?.at && String(at) !== String(old.at)) {
      const [dx, dy] = [old.at[0] - at[0], old.at[1] - at[1]];
      if (shift) node.animate({ transform: [`translate(${dx}px,${dy}px)`, "none"] }, timing);
      else points.push({ node, x: Number(at[0]), y: Number(at[1]), dx, dy });
    }
  }
  return slide(points, duration);
}

// One loop moves all the points, so that a step taken in mid-glide starts from where they are.
function slide(points, duration) {
  let start, request;
  const place = (left) =>
    points.forEach(({ node, x, y, dx, dy }) =>
      node.setAttribute("transform", `translate(${x + dx * left},${y + dy * left})`),
    );
  const land = () => {
    cancelAnimationFrame(request);
    place(0);
    points = [];
  };
  const tick = (now) => {
    const done = (now - (start ??= now)) / duration;
    if (done >= 1) return land();
    place((1 + Math.cos(Math.PI * done)) / 2);
    request = requestAnimationFrame(tick);
  };
  place(1);
  if (points.length) request = requestAnimationFrame(tick);
  return land;
}

// Zooming in makes room for the names that are hidden, and hovering shows all.
function declutter(plot) {
  const traces = [...plot.querySelectorAll(".scatterlayer .trace")].filter((trace) => trace.__data__[0].trace.meta === "names");
  hideOverlapping(traces.flatMap((trace) => [...trace.querySelectorAll("text")]));
}

class Chart {
  constructor(parent, Plotly) {
    this.Plotly = Plotly;
    this.root = parent.querySelector(".zsda-chart");
    this.plot = this.root.querySelector(".plot");
    this.picture = this.root.querySelector(".picture");
    this.stop = new AbortController();
    const { signal } = this.stop;
    window.addEventListener("zsda-frame", () => this.draw(), { signal });
    // The style sheet gives the colour a transition, which announces a change of theme.
    this.root.addEventListener("transitionend", () => this.draw(), { signal });
    leaveSwipesToThePage(this.root, signal);
    this.watcher = new ResizeObserver(() => this.draw());
    this.watcher.observe(this.root);
  }

  update(data, sendRows, sendRelease) {
    [this.data, this.sendRows] = [data, sendRows];
    this.root.style.height = `${this.height}px`;
    this.root.setAttribute("aria-label", data.label);
    if (data.dragged) (this.handle ??= new Handle(this, this.stop.signal)).update(data, sendRelease);
    return this.draw();
  }

  get height() {
    const { height, dragged } = this.data;
    return dragged && innerWidth <= NARROW_PX ? Math.min(height, NARROW_HEIGHT) : height;
  }

  async draw() {
    const { data, root, plot } = this;
    if (!data || !root.clientWidth) return;
    const theme = getComputedStyle(root);
    const source = [data.figure, theme.color, theme.backgroundColor];
    const changed = source.some((part, i) => part !== this.source?.[i]);
    if (changed) {
      this.source = source;
      const themed = data.figure.replaceAll(`"${data.ink}"`, `"${theme.color}"`);
      this.figure = JSON.parse(themed.replaceAll(`"${data.paper}"`, `"${theme.backgroundColor}"`));
    }
    const frames = this.figure.frames ?? [];
    const index = Math.min(window.zsdaPlayers?.[data.player]?.frame ?? Infinity, frames.length - 1);
    const size = [root.clientWidth, this.height];
    root.style.height = `${size[1]}px`;
    if (!changed && index === this.index && String(size) === String(this.size)) return;
    const still = String(size) !== String(this.size) || wantsStillness();
    const before = still ? new Map() : places(plot);
    this.land?.();
    [this.index, this.size] = [index, size];

    const picture = atFrame(this.figure, frames[index]);
    Object.assign(picture.layout, {
      width: size[0],
      height: size[1],
      uirevision: `view ${data.view}`, // never empty, or Plotly would drop the zoom at each frame
      modebar: { orientation: "v", bgcolor: "transparent", color: "#8a8f99", activecolor: theme.color },
    });
    this.restoreZoom(picture.layout);
    // The toolbar has a strip of its own at the right, so that it covers nothing.
    picture.layout.margin.r = Math.max(picture.layout.margin.r, TOOLBAR_PX);
    if (data.select) picture.layout.dragmode ??= "lasso";
    if (data.dragged) picture.layout.dragmode = false;
    picture.layout.font.family = theme.fontFamily;
    const first = !plot.on;
    const drawn = this.Plotly.react(plot, picture.data, picture.layout, (this.config ??= this.makeConfig()));
    if (first) this.listen();
    await drawn;
    // Tools for dragging are of no use to a keyboard.
    plot.querySelectorAll("[data-attr=dragmode]").forEach((tool) => (tool.tabIndex = -1));
    this.land?.();
    this.handle?.show();
    declutter(plot);
    this.land = still ? null : glide(before, places(plot), data.glide);
    root.dataset.frame = index;
    root.dataset.draws = Number(root.dataset.draws ?? 0) + 1;
  }

  // Plotly keeps a zoom by itself only if the ranges that it drew are the ones that it was given.
  // Axes that share one scale never are, since it widens one of them to fit.
  noteZoom(change) {
    const { xaxis, yaxis } = this.plot._fullLayout;
    if (!yaxis?.scaleanchor) return;
    const names = Object.keys(change).filter((name) => name.includes("range"));
    if (!names.length) return;
    const isReset = !names.some((name) => name.endsWith("range[0]"));
    this.zoom = isReset ? null : { view: this.data.view, x: [...xaxis.range], y: [...yaxis.range] };
  }

  restoreZoom(layout) {
    if (this.zoom?.view !== this.data.view) this.zoom = null;
    if (!this.zoom) return;
    layout.xaxis.range = [...this.zoom.x];
    layout.yaxis.range = [...this.zoom.y];
  }

  // After one zoom, pan or lasso, a drag moves the handle again, and a swipe the page.
  putToolDown() {
    if (this.root.matches(".has-tool") && this.handle) setTimeout(() => this.Plotly.relayout(this.plot, { dragmode: false }));
    this.root.classList.remove("has-tool");
  }

  makeConfig() {
    const save = (format, icon) => ({
      name: `Download as ${format.toUpperCase()}`,
      icon: this.Plotly.Icons[icon],
      click: (plot) =>
        this.Plotly.downloadImage(plot, {
          format,
          filename: this.data.name,
          scale: format === "png" ? 2 : 1,
        }),
    });
    const tools = ["zoom2d", "pan2d", ...(this.data.select ? ["lasso2d"] : []), "resetScale2d"];
    return {
      displaylogo: false,
      showTips: false,
      typesetMath: false,
      doubleClick: "reset",
      modeBarButtons: [[...tools, save("png", "camera"), save("svg", "disk")]],
    };
  }

  listen() {
    const rowsOf = (event) =>
      event.points.map((point) => point.customdata).filter((row) => Number.isInteger(row));
    this.plot.on("plotly_click", (event) => {
      if (this.data.select) this.sendRows("rows", rowsOf(event));
    });
    this.plot.on("plotly_selected", (event) => {
      if (!event?.lassoPoints) return;
      this.putToolDown();
      this.sendRows("rows", rowsOf(event));
      // The figure marks the chosen rows itself. A lasso left standing would choose again as they move.
      setTimeout(() => this.Plotly.update(this.plot, { selectedpoints: null }, { selections: [] }));
    });
    this.plot.addEventListener("pointerdown", () => this.land?.(), { capture: true });
    this.plot.on("plotly_hover", (event) => this.showImage(rowsOf(event)[0], event.event));
    this.plot.on("plotly_relayout", (change) => {
      this.noteZoom(change);
      this.handle?.show();
      if (Object.keys(change).some((name) => name.includes("range"))) this.putToolDown();
      declutter(this.plot);
    });
    this.plot.on("plotly_unhover", () => (this.picture.hidden = true));
  }

  showImage(row, pointer) {
    const sheet = this.data.sheet;
    const tile = sheet?.rows.indexOf(row) ?? -1;
    this.picture.hidden = tile < 0;
    if (tile < 0) return;
    const side = this.picture.offsetWidth;
    const box = this.root.getBoundingClientRect();
    const above = pointer.clientY - box.top - side - 36;
    this.picture.dataset.row = row;
    Object.assign(this.picture.style, {
      left: `${pointer.clientX - box.left - side / 2}px`,
      top: `${above > 0 ? above : above + side + 72}px`,
      backgroundImage: `url(${sheet.url})`,
      backgroundSize: `${sheet.columns * side}px ${Math.ceil(sheet.rows.length / sheet.columns) * side}px`,
      backgroundPosition: `${-(tile % sheet.columns) * side}px ${-Math.floor(tile / sheet.columns) * side}px`,
    });
  }

  close() {
    this.stop.abort();
    this.watcher.disconnect();
    this.handle?.dragged.forget();
    this.Plotly.purge(this.plot);
  }
}

export default async function ({ parentElement, data, setTriggerValue, setStateValue }) {
  const Plotly = await loadPlotly(data.plotly);
  const root = parentElement.querySelector(".zsda-chart");
  const chart = (root.chart ??= new Chart(parentElement, Plotly));
  await chart.update(data, setTriggerValue, setStateValue);
  // Streamlit may call this between two updates too, so close only a chart that has left the page.
  return () => setTimeout(() => root.isConnected || chart.close());
}
