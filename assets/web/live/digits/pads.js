// Write your own: a pad for each digit. A pad runs from −50 to 50 both ways.

const N_PADS = 6;
// A stroke's points lie this far apart, so that a trembling hand adds no length.
const STEP = 2.5;
// Ink of a smaller span is a dot. A line of more spans than this is a scribble: an 8 takes three.
const LEAST_SPAN = 15;
const MOST_SPANS = 5.5;

// What the keys 0 to 9 and the Example button write. A space and an M begin a new stroke.
const TYPED = [
  "M4,-32C-26,-32 -28,32 -3,32C24,32 28,-32 2,-30",
  "M4,-32L-4,32",
  "M-17,-18C-8,-42 30,-32 10,-2C3,9 -8,20 -20,29Q2,25 22,29",
  "M-14,-26C14,-42 30,-10 -4,-3C32,-2 16,44 -19,26",
  "M-11,-31L-20,6L20,4 M15,-30L8,32",
  "M-9,-29L-14,-3C28,-16 22,46 -20,26 M-9,-29L21,-31",
  "M13,-32C-20,-20 -28,32 -2,32C24,30 20,-12 -16,12",
  "M-19,-28L20,-30Q6,-2 -5,32",
  "M17,-24C0,-44 -36,-20 0,-2C34,20 -10,46 -17,22C-20,4 16,-8 17,-24",
  "M17,-24C-6,-48 -38,8 -2,0Q14,-6 17,-24L6,32",
];

// Why ink cannot be a digit, or "" if it can.
function faultOf(strokes) {
  const span = spanOf(strokes);
  const length = segmentsOf(strokes).reduce((sum, [a, b]) => sum + Math.hypot(a[0] - b[0], a[1] - b[1]), 0);
  if (span < LEAST_SPAN) return "too small";
  return length > MOST_SPANS * span ? "a scribble" : "";
}

function typedStrokes(digit) {
  return TYPED[digit].split(/ (?=M)/).map((d) => {
    const path = addShape(document.createDocumentFragment(), "path", { d });
    const count = Math.ceil(path.getTotalLength() / STEP);
    const points = Array.from({ length: count + 1 }, (_, i) => path.getPointAtLength(i * STEP));
    return points.map(({ x, y }) => [x, y]);
  });
}

// `ink` has each pad's strokes, as they lie before the dial has turned them by `turn`.
class Pads {
  constructor(places, changed) {
    this.changed = changed;
    this.ink = places.map(() => []);
    this.turn = 0;
    this.earlier = [];
    this.pads = places.map((place, i) => this.addPad(place, i));
  }

  addPad(place, i) {
    const pad = add(place, "div", { className: "pad", tabIndex: 0 });
    setAttributes(pad, { role: "application", "aria-label": `Pad ${i + 1}: write a digit, or type one` });
    const svg = addShape(pad, "svg", { viewBox: "-50 -50 100 100" });
    const penAt = (event) => turned(pointIn(svg, event).map((part) => clamp(part, -60, 60)), -this.turn);
    let stroke;
    grip(pad, {
      press: (event) => {
        [stroke, this.underPen] = [[penAt(event)], i];
        this.write(this.ink.with(i, [...this.ink[i], stroke]));
      },
      release: () => {
        this.underPen = null;
        this.changed();
      },
      move: (event) => {
        const samples = event.getCoalescedEvents?.() ?? [];
        for (const [x, y] of (samples.length ? samples : [event]).map(penAt)) {
          if (Math.hypot(x - stroke.at(-1)[0], y - stroke.at(-1)[1]) >= STEP) stroke.push([x, y]);
        }
        this.changed();
      },
    });
    pad.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "Backspace" || event.key === "Delete") this.write(this.ink.with(i, []));
      if (!/^\d$/.test(event.key)) return;
      this.write(this.ink.with(i, typedStrokes(event.key)));
      this.pads[i + 1]?.pad.focus();
    });
    addShape(svg, "text", { class: "hint" }, i ? "" : "Write here");
    return { pad, path: addShape(svg, "path") };
  }

  get isEmpty() {
    return !this.ink.flat().length;
  }

  // Every change of the ink goes through here, so that each can be undone.
  write(ink, turn = this.turn) {
    this.earlier.push({ ink: this.ink, turn: this.turn });
    Object.assign(this, { ink, turn });
    this.changed();
  }

  undo() {
    Object.assign(this, this.earlier.pop() ?? {});
    this.changed();
  }

  clear() {
    this.write(this.ink.map(() => []), 0);
    this.pads[0].pad.focus({ preventScroll: true });
  }

  example() {
    const first = Math.floor(10 * Math.random());
    const ink = this.ink.map((_, i) => typedStrokes((first + 3 * i) % 10));
    this.write(ink, Math.round(160 * Math.random() - 80));
  }

  // For each pad: its pixels, or its fault, or neither if it is empty.
  draw() {
    return this.ink.map((unturned, i) => {
      const strokes = unturned.map((points) => points.map((point) => turned(point, this.turn)));
      this.pads[i].path.setAttribute("d", strokes.map((points) => `M${points[0]}L${points.join(" ")}`).join(""));
      this.pads[i].pad.classList.toggle("empty", !strokes.length);
      if (!strokes.length) return {};
      const fault = faultOf(strokes);
      if (!fault) return { pixels: pixelsOfStrokes(strokes) };
      return i === this.underPen ? {} : { fault }; // every digit starts as a dot
    });
  }
}
