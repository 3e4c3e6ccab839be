// How a chart takes the hand. Sent to the browser ahead of chart.js.

const DOUBLE_CLICK_MS = 350;
const STILL_PX = 5;
const KEY_STEPS_ACROSS = 25;

const isNear = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) < STILL_PX;

// Plotly would take every swipe for a zoom, and the page could not scroll. So it sees a touch only
// after one of its tools was chosen, and for one use. A tap still reaches it, as a click.
function leaveSwipesToThePage(root, signal) {
  const choose = (event) => event.target.closest("[data-attr=dragmode]") && root.classList.add("has-tool");
  root.addEventListener("click", choose, { capture: true, signal });
  root.addEventListener("touchstart", (event) => root.matches(".has-tool") || event.stopPropagation(), { capture: true, passive: true, signal });
}

// A point of a chart that a visitor moves: by its handle, by a mouse anywhere, by a tap or by keys.
class Handle {
  constructor(chart, signal) {
    const { root, plot } = (this.chart = chart);
    this.element = addHandle(root, "Drag to try the model at another point", {
      press: (event) => this.grab(event),
      move: (event) => this.follow(event),
      release: () => this.dragged.release(),
    });
    followKeys(root, { nudge: (way) => this.nudge(way), release: () => this.dragged.release() });
    root.addEventListener("keydown", (event) => event.key === "Escape" && this.dragged.release(null), { signal });
    root.addEventListener("pointerdown", (event) => this.noteDoubleClick(event), { capture: true, signal });
    plot.addEventListener("pointerdown", (event) => this.press(event), { signal });
    // While a button is down, Plotly may cover the whole window.
    document.addEventListener("pointermove", (event) => this.pressed?.drags && this.follow(event), { signal });
    document.addEventListener("pointerup", (event) => this.lift(event), { signal });
    document.addEventListener("pointercancel", () => (this.pressed = null), { signal });
    window.addEventListener("zsda-drag", () => this.show(), { signal });
  }

  update({ dragged, home }, send) {
    this.home = home;
    this.dragged = new Dragged(dragged, send);
  }

  get place() {
    return this.dragged.value ?? this.home;
  }

  get axes() {
    const { xaxis, yaxis } = this.chart.plot._fullLayout;
    return [xaxis, yaxis];
  }

  // Pixels from the corner of the axes.
  pixelsOf({ clientX, clientY }) {
    const box = this.chart.plot.getBoundingClientRect();
    return [clientX - box.left, clientY - box.top].map((at, i) => at - this.axes[i]._offset);
  }

  // A point outside the picture has its handle at the edge.
  show() {
    this.element.hidden = !this.chart.plot._fullLayout || !this.dragged;
    if (this.element.hidden) return;
    moveHandle(this.element, this.axes.map((axis, i) => axis._offset + clamp(axis.d2p(this.place[i]), 0, axis._length)));
    this.element.classList.toggle("untouched", !this.dragged.value);
  }

  // A double click resets the zoom, and takes back what its first half did. That half has put the
  // handle under the pointer, so Plotly would never see the second.
  noteDoubleClick(event) {
    const { first } = this;
    this.first = { event, before: this.dragged.value };
    const isSecond = first && event.timeStamp - first.event.timeStamp < DOUBLE_CLICK_MS && isNear(first.event, event);
    if (!isSecond || event.target.closest(".modebar, .legend")) return;
    event.stopPropagation();
    this.chart.plot.querySelector("[data-attr=zoom][data-val=reset]").click();
    this.dragged.release(first.before);
  }

  grab(event) {
    this.chart.root.focus({ preventScroll: true, focusVisible: false });
    this.grasp = this.pixelsOf(event).map((at, i) => at - clamp(this.axes[i].d2p(this.place[i]), 0, this.axes[i]._length));
  }

  follow(event) {
    const pixels = this.pixelsOf(event).map((at, i) => at - this.grasp[i]);
    this.dragged.move(this.axes.map((axis, i) => axis.p2d(clamp(pixels[i], 0, axis._length))));
  }

  nudge(way) {
    const moved = ({ range: [low, high] }, i) => this.place[i] + (way[i] * (high - low)) / KEY_STEPS_ACROSS;
    this.dragged.move(this.axes.map(moved));
  }

  press(event) {
    if (!this.chart.plot._fullLayout || event.button || event.target.closest(".modebar, .legend")) return;
    if (!this.pixelsOf(event).every((at, i) => at >= 0 && at <= this.axes[i]._length)) return;
    this.chart.root.focus({ preventScroll: true, focusVisible: false });
    this.grasp = [0, 0];
    this.pressed = { event, drags: event.pointerType === "mouse" && !this.chart.root.matches(".has-tool") };
    if (this.pressed.drags) this.follow(event);
  }

  lift(event) {
    const { pressed } = this;
    this.pressed = null;
    if (!pressed || !(pressed.drags || isNear(pressed.event, event))) return;
    this.follow(event);
    this.dragged.release();
  }
}
