// A picture on a canvas, for what must be drawn anew in every frame. Plotly takes too long for that.
// Places are [x, y] in the data's units, and sizes are in pixels.

const GREY = "#8a8f99";
const WRONG = "#e76300";

const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
const steps = (low, high, count) => Array.from({ length: count }, (_, i) => low + ((high - low) * i) / (count - 1));

// Round numbers between the ends of a range: about `count` of them.
function ticks([from, to], count) {
  const [low, high] = [Math.min(from, to), Math.max(from, to)];
  const least = (high - low) / count;
  const step = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(least))).find((size) => size >= least);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

// The corners of a triangle, a square and a diamond: with the circle, the shapes of figures/samples.py.
const SHAPES = [
  null,
  [[0, -1.3], [1.2, 0.85], [-1.2, 0.85]],
  [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
  [[0, -1.3], [1.3, 0], [0, 1.3], [-1.3, 0]],
];

function polygon(path, corners) {
  corners.forEach(([x, y], i) => (i ? path.lineTo(x, y) : path.moveTo(x, y)));
  return path;
}

class Plot {
  // `x` and `y` are { range, title }; an axis with no title has no numbers either. `toScale` gives
  // both one unit, by narrowing the picture. A range may be changed before any `clear`.
  constructor(parent, { label, height, x, y, toScale = false }) {
    Object.assign(this, { height, x, y, toScale });
    this.root = add(parent, "div", { className: "zsda-plot" });
    this.canvas = add(this.root, "canvas");
    this.canvas.setAttribute("role", "img");
    this.canvas.setAttribute("aria-label", label);
    this.canvas.style.height = `${height}px`;
    this.pen = this.canvas.getContext("2d");
  }

  // Begins a new picture, at the canvas's present size and in the present theme.
  clear() {
    const { canvas, pen, height } = this;
    const [width, density, theme] = [canvas.clientWidth, devicePixelRatio, getComputedStyle(canvas)];
    [canvas.width, canvas.height] = [Math.round(width * density), Math.round(height * density)];
    pen.scale(density, density);
    Object.assign(this, { width, ink: theme.color, paper: theme.backgroundColor, font: theme.fontFamily });
    const [left, bottom] = [this.y.title ? 50 : 1, this.x.title ? 36 : 1];
    const box = { left, top: 1, width: width - left - 1, height: height - bottom - 1 };
    if (this.toScale) {
      const [across, up] = [this.x, this.y].map(({ range }) => Math.abs(range[1] - range[0]));
      const unit = Math.min(box.width / across, box.height / up);
      box.left += (box.width - unit * across) / 2;
      [box.width, box.height] = [unit * across, unit * up];
    }
    this.box = box;
  }

  pixel([x, y]) {
    const { box, x: { range: [x0, x1] }, y: { range: [y0, y1] } } = this;
    return [box.left + (box.width * (x - x0)) / (x1 - x0), box.top + (box.height * (y1 - y)) / (y1 - y0)];
  }

  // The place under a pointer, or the nearest one inside the picture.
  placeOf({ clientX, clientY }) {
    const { box, x: { range: [x0, x1] }, y: { range: [y0, y1] } } = this;
    const { left, top } = this.canvas.getBoundingClientRect();
    const across = clamp((clientX - left - box.left) / box.width, 0, 1);
    const down = clamp((clientY - top - box.top) / box.height, 0, 1);
    return [x0 + across * (x1 - x0), y1 - down * (y1 - y0)];
  }

  // Draws the frame and the axes. Whatever comes after is cut off at the frame.
  frame() {
    const { pen, box, x, y } = this;
    const [small, bottom] = [{ size: 11, colour: GREY }, box.top + box.height];
    if (x.title) {
      for (const at of ticks(x.range, box.width / 60)) this.write(at, [this.pixel([at, 0])[0], bottom + 10], small);
      this.write(x.title, [box.left + box.width / 2, bottom + 27]);
    }
    if (y.title) {
      for (const at of ticks(y.range, box.height / 45)) {
        this.write(at, [box.left - 4, Math.max(this.pixel([0, at])[1], 6)], { ...small, align: "right" });
      }
      pen.rotate(-Math.PI / 2);
      this.write(y.title, [-box.top - box.height / 2, box.left - 42]);
      pen.rotate(Math.PI / 2);
    }
    const edge = new Path2D();
    edge.roundRect(box.left, box.top, box.width, box.height, 6);
    this.paint(edge, { stroke: GREY, opacity: 0.5 });
    pen.clip(edge);
  }

  paint(path, { fill, stroke, width = 1, opacity = 1, dash = [] }) {
    const { pen } = this;
    Object.assign(pen, { globalAlpha: opacity, lineWidth: width, lineJoin: "round", fillStyle: fill, strokeStyle: stroke });
    pen.setLineDash(dash);
    if (fill) pen.fill(path);
    if (stroke) pen.stroke(path);
    pen.setLineDash([]);
    pen.globalAlpha = 1;
  }

  // Text at a pixel. A `halo` keeps it readable over marks.
  write(text, [left, top], { size = 12, weight = 400, colour = this.ink, align = "center", halo = false } = {}) {
    const { pen } = this;
    Object.assign(pen, { font: `${weight} ${size}px ${this.font}`, textAlign: align, textBaseline: "middle" });
    Object.assign(pen, { fillStyle: colour, strokeStyle: this.paper, lineWidth: 3, lineJoin: "round" });
    if (halo) pen.strokeText(text, left, top);
    pen.fillText(text, left, top);
  }

  // A line through `places`, or with a `fill` the area inside it.
  line(places, look) {
    this.paint(polygon(new Path2D(), places.map((place) => this.pixel(place))), look);
  }

  // Marks of one look. `shape` numbers one of SHAPES.
  marks(places, { radius = 3.5, shape = 0, ...look }) {
    const corners = SHAPES[shape % SHAPES.length];
    for (const place of places) {
      const [path, [x, y]] = [new Path2D(), this.pixel(place)];
      if (corners) polygon(path, corners.map(([dx, dy]) => [x + radius * dx, y + radius * dy])).closePath();
      else path.arc(x, y, radius, 0, 2 * Math.PI);
      this.paint(path, look);
    }
  }

  // Rows in the colour and the shape of their class. One whose class is NaN is a grey ring.
  rows(places, classes, colours, look = {}) {
    places.forEach((place, i) => {
      const known = { fill: colours[classes[i] % colours.length], shape: classes[i], stroke: this.ink, width: 0.6 };
      this.marks([place], { ...(Number.isNaN(classes[i]) ? { stroke: GREY } : known), ...look });
    });
  }

  // The places, line by line from the bottom, at which `regions` needs a model's probabilities.
  grid(side) {
    const across = steps(...this.x.range, side);
    return steps(...this.y.range, side).flatMap((y) => across.map((x) => [x, y]));
  }

  // Decision regions from a Matrix of class probabilities on `grid`: paler where the model is less sure.
  regions(chances, colours) {
    const side = Math.sqrt(chances.rows);
    const { areas, borders, winners } = traceRegions(chances, this.grid(side).map((place) => this.pixel(place)));
    areas.forEach((area, c) => this.paint(area, { fill: colours[c % colours.length], opacity: 0.36 }));
    const doubt = new ImageData(side, side);
    winners.forEach((winner, i) => {
      const fromTop = (side - 1 - Math.floor(i / side)) * side + (i % side);
      doubt.data[4 * fromTop + 3] = 255 * Math.min(1.5 * (1 - chances.values[i * chances.columns + winner]), 0.7);
    });
    const { pen, box } = this;
    const eraser = Object.assign((this.eraser ??= document.createElement("canvas")), { width: side, height: side });
    eraser.getContext("2d").putImageData(doubt, 0, 0);
    pen.globalCompositeOperation = "destination-out";
    pen.drawImage(eraser, 0.5, 0.5, side - 1, side - 1, box.left, box.top, box.width, box.height);
    pen.globalCompositeOperation = "source-over";
    this.paint(borders, { stroke: this.ink, opacity: 0.45 });
  }
}

// Each class's area, and the borders between them, from probabilities at the `pixels` of a square grid.
// A border crosses a cell's edge where the two classes at its ends are equally likely.
function traceRegions(chances, pixels) {
  const [side, winners, borders, areas] = [Math.sqrt(chances.rows), argmax(chances), new Path2D(), []];
  const areaAt = (i) => (areas[winners[i]] ??= new Path2D());
  const logChance = (i, c) => Math.log(chances.values[i * chances.columns + c] + 1e-30);
  const lead = (i, rival) => logChance(i, winners[i]) - logChance(i, winners[rival]);
  const between = (i, j) => {
    const share = lead(i, j) / (lead(i, j) + lead(j, i)) || 0.5;
    return pixels[i].map((from, axis) => from + share * (pixels[j][axis] - from));
  };
  for (let i = 0; i < side * (side - 1); i++) {
    if (i % side === side - 1) continue;
    const corners = [i, i + 1, i + side + 1, i + side];
    if (corners.every((corner) => winners[corner] === winners[i])) {
      polygon(areaAt(i), corners.map((corner) => pixels[corner]));
      continue;
    }
    const edges = corners.map((corner, k) => between(corner, corners[(k + 1) % 4]));
    const crossings = edges.filter((_, k) => winners[corners[k]] !== winners[corners[(k + 1) % 4]]);
    const middle = [0, 1].map((axis) => crossings.reduce((sum, at) => sum + at[axis], 0) / crossings.length);
    corners.forEach((corner, k) => polygon(areaAt(corner), [pixels[corner], edges[k], middle, edges[(k + 3) % 4]]));
    for (const crossing of crossings) polygon(borders, [crossing, middle]);
  }
  return { areas, borders, winners };
}
