// The two ways to change the held-out domain: moving its points as one cloud, and drawing new ones.

const AT_REST = [0, 0, 0, 1, 1];
const KEY_STEPS_ACROSS = 40;
const KEY_DEGREES = 5;
const KEY_STRETCH = 1.05;
const DAB_GAP_PX = 14;

// As `moved_places` in inspection/playground.py: stretched and turned about the pivot, then shifted.
function movedPlace([x, y], pivot, [dx, dy, degrees, wide, tall]) {
  const [cos, sin] = [Math.cos, Math.sin].map((wave) => wave((degrees * Math.PI) / 180));
  const [across, up] = [(x - pivot[0]) * wide, (y - pivot[1]) * tall];
  return [pivot[0] + dx + cos * across - sin * up, pivot[1] + dy + sin * across + cos * up];
}

// How far an arrow key moves a place, in the data's units.
const keyStep = (plot, way) => [plot.x, plot.y].map(({ range }, i) => (way[i] * (range[1] - range[0])) / KEY_STEPS_ACROSS);

// Handles on `plot` that shift, turn or stretch the cloud. A mouse can also shift it from anywhere.
class Mover {
  constructor(plot, canvases, { places, pivot, handles }, part) {
    Object.assign(this, { plot, pivot, part });
    const rows = places.toList();
    const spread = [0, 1].map((i) => Math.sqrt(rows.reduce((sum, row) => sum + (row[i] - pivot[i]) ** 2, 0) / rows.length));
    const reach = Math.hypot(...spread);
    const [right, top] = [plot.x, plot.y].map(({ range }) => Math.sign(range[1] - range[0]));
    // Where each handle is while the cloud is at rest.
    this.anchors = {
      shift: pivot,
      turn: [pivot[0], pivot[1] + 1.4 * reach],
      stretch: [pivot[0] - 1.5 * right * spread[0], pivot[1] - 1.5 * top * spread[1]],
    };
    this.handles = handles.map((name) => {
      const element = addHandle(plot.root, `Drag to ${name} the points`, this.actions(name, plot));
      element.classList.add(name);
      return { name, element };
    });
    for (const each of canvases) this.followMouse(each);
  }

  get moved() {
    return this.part.dragged.value ?? AT_REST;
  }

  placeOf(name) {
    return movedPlace(this.anchors[name], this.pivot, this.moved);
  }

  actions(name, plot) {
    let grasp;
    return {
      press: (event) => (grasp = plot.placeOf(event).map((at, i) => at - this.placeOf(name)[i])),
      move: (event) => this.part.dragged.move(this[name](plot.placeOf(event).map((at, i) => at - grasp[i]))),
      nudge: (way) => this.part.dragged.move(this.nudged(name, way)),
      release: () => this.part.dragged.release(),
    };
  }

  followMouse(plot) {
    const { press, move, release } = this.actions("shift", plot);
    const { canvas } = plot;
    canvas.onpointerdown = (event) => {
      if (event.pointerType !== "mouse" || event.button || this.isHidden) return;
      event.preventDefault();
      this.handles[0].element.focus({ preventScroll: true, focusVisible: false });
      canvas.setPointerCapture(event.pointerId);
      press(event);
      canvas.onpointermove = move;
      canvas.onlostpointercapture = () => {
        canvas.onpointermove = canvas.onlostpointercapture = null;
        release();
      };
    };
  }

  // Each of these three gives the setting that puts its handle at `place`.
  shift(place) {
    const inside = [this.plot.x, this.plot.y].map(({ range }, i) => clamp(place[i], Math.min(...range), Math.max(...range)));
    return [inside[0] - this.pivot[0], inside[1] - this.pivot[1], ...this.moved.slice(2)];
  }

  turn([x, y]) {
    const [middleX, middleY] = this.placeOf("shift");
    return this.moved.with(2, (Math.atan2(middleX - x, y - middleY) * 180) / Math.PI);
  }

  stretch(place) {
    const [dx, dy, degrees] = this.moved;
    const upright = movedPlace(place, this.placeOf("shift"), [-dx, -dy, -degrees, 1, 1]);
    return [dx, dy, degrees, ...upright.map((at, i) => (at - this.pivot[i]) / (this.anchors.stretch[i] - this.pivot[i]) || 1)];
  }

  nudged(name, [across, up]) {
    const [dx, dy, degrees, wide, tall] = this.moved;
    if (name === "turn") return this.moved.with(2, ((degrees + (up - across) * KEY_DEGREES + 540) % 360) - 180);
    if (name === "stretch") return [dx, dy, degrees, wide / KEY_STRETCH ** across, tall / KEY_STRETCH ** up];
    return this.shift(keyStep(this.plot, [across, up]).map((step, i) => this.placeOf("shift")[i] + step));
  }

  draw(isHidden) {
    const { plot, plot: { box } } = this;
    this.isHidden = isHidden;
    for (const { name, element } of this.handles) {
      element.hidden = isHidden;
      element.classList.toggle("untouched", !this.part.dragged.value);
      if (isHidden) continue;
      const [x, y] = plot.pixel(this.placeOf(name));
      moveHandle(element, [clamp(x, box.left, box.left + box.width), clamp(y, box.top, box.top + box.height)]);
      plot.line([this.placeOf("shift"), this.placeOf(name)], { stroke: plot.ink, dash: [4, 4], opacity: 0.7 });
    }
  }
}

// A pad over `plot`. A stroke leaves dabs [x, y, class], and each dab is a few points.
// The app keeps them as the visitor's work, with its own Undo and Clear. Elsewhere they stay here.
class Pen {
  constructor(plot, buttons, { scatter, pointsADab, first }, classes, part) {
    Object.assign(this, { plot, part, pointsADab, scatter: scatter.toList(), versions: [[]] });
    this.chosen = first;
    this.pad = add(plot.root, "div", { className: "pad", role: "application" });
    this.pad.ariaLabel = "Drawing pad. The arrow keys move a cursor, and Enter draws.";
    grip(this.pad, {
      press: (event) => this.begin(plot.placeOf(event)),
      move: (event) => this.extend(plot.placeOf(event)),
      release: () => this.end(),
    });
    followKeys(this.pad, { nudge: (way) => this.moveCursor(way) });
    this.pad.onkeydown = ({ key }) => {
      if (key !== "Enter") return;
      this.begin(this.cursor ?? [0, 0]);
      this.end();
    };

    const button = (textContent, act) => {
      const onclick = () => {
        act();
        part.redraw();
      };
      return add(buttons, "button", { textContent, onclick });
    };
    const choices = classes.names.map((name, i) => [i, `Draw class ${name}`]);
    if (!part.work) choices.unshift([null, "Move the points"]);
    this.choices = choices.map(([choice, label]) => [choice, button(label, () => (this.chosen = choice))]);
    for (const [choice, element] of this.choices) element.style.setProperty("--ink", classes.colours[choice] ?? "");
    if (part.work) return;
    this.undo = button("Undo", () => this.versions.pop());
    this.clear = button("Clear", () => this.versions.push([]));
  }

  get isInUse() {
    return this.chosen !== null;
  }

  get dabs() {
    return this.stroke ?? this.part.work?.value ?? this.versions.at(-1);
  }

  get isFull() {
    return this.dabs.length * this.pointsADab >= this.scatter.length;
  }

  // As `with_drawing` in inspection/playground.py.
  get rows() {
    const centres = this.dabs.flatMap((dab) => Array(this.pointsADab).fill(dab));
    const places = centres.map(([x, y], i) => [x + this.scatter[i][0], y + this.scatter[i][1]]);
    return { places, truth: centres.map((dab) => dab[2]) };
  }

  begin(place) {
    this.stroke = [...this.dabs];
    this.dab(place);
  }

  extend(place) {
    const [now, last] = [place, this.stroke.at(-1)].map((each) => this.plot.pixel(each));
    if (Math.hypot(now[0] - last[0], now[1] - last[1]) >= DAB_GAP_PX) this.dab(place);
  }

  dab(place) {
    if (!this.isFull) this.stroke.push([...place.map((at) => Number(at.toFixed(2))), this.chosen]);
    this.part.redraw();
  }

  end() {
    if (this.part.work) this.part.work.release(this.stroke);
    else this.versions.push(this.stroke);
    this.stroke = null;
    this.part.redraw();
  }

  moveCursor(way) {
    this.cursor = keyStep(this.plot, way).map((step, i) => (this.cursor?.[i] ?? 0) + step);
    this.part.redraw();
  }

  draw() {
    this.pad.hidden = !this.isInUse;
    for (const [choice, element] of this.choices) element.ariaPressed = String(choice === this.chosen);
    if (this.cursor && this.isInUse) this.plot.marks([this.cursor], { radius: 8, stroke: this.plot.ink, width: 2 });
    if (this.part.work) return;
    this.undo.hidden = this.clear.hidden = !this.isInUse;
    this.undo.disabled = this.versions.length === 1;
    this.clear.disabled = !this.dabs.length;
  }
}
