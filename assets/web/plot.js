// A picture on a canvas, for what must be drawn anew in every frame. Plotly takes too long for that.
// Places are [x, y] in the data's units, and sizes are in pixels.

const GREY = "#8a8f99";
const WRONG = "#e76300";

// As Python writes it, which rounds an exact half to the even side.
function percent(share, digits = 0) {
  const isHalf = (100 * share * 2 ** (digits + 1)) % 2 === 1;
  const even = { minimumFractionDigits: digits, maximumFractionDigits: digits, roundingMode: "halfEven" };
  return `${isHalf ? (100 * share).toLocaleString("en", even) : (100 * share).toFixed(digits)}%`;
}

const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, signDisplay: "negative" }).format;
const middleOf = (places) => [0, 1].map((axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length);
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
  // both one unit, by narrowing the picture. A range or the height may change before any `clear`.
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
    canvas.style.height = `${height}px`;
    const [width, density, theme] = [canvas.clientWidth, devicePixelRatio, getComputedStyle(canvas)];
    const size = [Math.round(width * density), Math.round(height * density)];
    if (canvas.width === size[0] && canvas.height === size[1]) pen.reset();
    else [canvas.width, canvas.height] = size;
    pen.scale(density, density);
    Object.assign(this, { width, ink: theme.color, paper: theme.backgroundColor, font: theme.fontFamily });
    const [left, bottom] = [this.y.title ? 50 : 1, this.x.title ? 36 : 1];
    const box = { left, top: 1, width: width - left - 1, height: height - bottom - 1 };
    if (this.toScale) {
      const [across, up] = [this.x, this.y].map(({ range }) => Math.abs(range[1] - range[0]));
      const unit = Math.min(box.width / across, box.height / up);
      box.left += Math.round((box.width - unit * across) / 2);
      [box.width, box.height] = [Math.round(unit * across), Math.round(unit * up)];
    }
    this.box = box;
  }

  pixel(place) {
    const { box, x: { range: across }, y: { range: up } } = this;
    return [
      box.left + (box.width * (place[0] - across[0])) / (across[1] - across[0]),
      box.top + (box.height * (up[1] - place[1])) / (up[1] - up[0]),
    ];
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
    edge.rect(box.left, box.top, box.width, box.height);
    this.paint(edge, { stroke: GREY, opacity: 0.5 });
    pen.clip(edge);
  }

  // Calls `draw` for what lies behind the moving marks, or copies its result while all of `causes` stay.
  backdrop(causes, draw) {
    const { canvas, pen } = this;
    const now = [...causes, canvas.width, canvas.height, this.ink];
    if (now.every((cause, i) => cause === this.causes?.[i])) {
      pen.clearRect(0, 0, this.width, this.height);
      return pen.drawImage(this.kept, 0, 0, canvas.width / devicePixelRatio, canvas.height / devicePixelRatio);
    }
    draw();
    [this.causes, this.kept] = [now, new OffscreenCanvas(canvas.width, canvas.height)];
    this.kept.getContext("2d").drawImage(canvas, 0, 0);
  }

  // Calls `draw` with the pen set to this look.
  withLook({ fill, stroke, width = 1, opacity = 1, dash = [] }, draw) {
    const { pen } = this;
    pen.save();
    Object.assign(pen, { globalAlpha: opacity, lineWidth: width, lineJoin: "round" });
    Object.assign(pen, { fillStyle: fill ?? "transparent", strokeStyle: stroke ?? "transparent" });
    pen.setLineDash(dash);
    draw(pen);
    pen.restore();
  }

  paint(path, look) {
    this.withLook(look, (pen) => {
      if (look.fill) pen.fill(path);
      if (look.stroke) pen.stroke(path);
    });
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
    this.withLook(look, (pen) => {
      for (const [x, y] of places.map((place) => this.pixel(place))) {
        pen.beginPath();
        if (corners) polygon(pen, corners.map(([dx, dy]) => [x + radius * dx, y + radius * dy])).closePath();
        else pen.arc(x, y, radius, 0, 2 * Math.PI);
        if (look.fill) pen.fill();
        if (look.stroke) pen.stroke();
      }
    });
  }

  crosses(places, radius) {
    const path = new Path2D();
    for (const [x, y] of places.map((place) => this.pixel(place))) {
      for (const side of [-radius, radius]) polygon(path, [[x - side, y - radius], [x + side, y + radius]]);
    }
    this.paint(path, { stroke: this.ink, width: 1.3 });
  }

  // Rows in the colour and the shape of their class. One whose class is NaN is a grey ring.
  rows(places, classes, colours, look = {}) {
    for (const [c, ofClass] of Map.groupBy(places, (_, i) => classes[i])) {
      const known = { fill: colours[c % colours.length], shape: c, stroke: this.ink, width: 0.6 };
      this.marks(ofClass, { ...(Number.isNaN(c) ? { stroke: GREY } : known), ...look });
    }
  }

  // The browser's own tip says `describe(i)` near the i-th of `places`.
  nameOnHover(places, describe) {
    this.canvas.onmousemove = ({ offsetX, offsetY }) => {
      const gaps = places.map((place) => this.pixel(place)).map(([x, y]) => Math.hypot(x - offsetX, y - offsetY));
      const least = Math.min(...gaps);
      this.canvas.title = least < 8 ? describe(gaps.indexOf(least)) : "";
    };
  }

  // The places, line by line from the bottom, at which regions need a model's probabilities.
  grid(side) {
    const across = steps(...this.x.range, side);
    return steps(...this.y.range, side).flatMap((y) => across.map((x) => [x, y]));
  }
}
