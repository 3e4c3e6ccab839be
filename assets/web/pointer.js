// Picking any point of a chart, by pointer or by keys. Plotly's own click needs a hover first,
// which a redraw wipes out, so it would drop clicks. Sent to the browser ahead of chart.js.

const BURST_MS = 2000;
const DOUBLE_CLICK_MS = 350;
const STILL_PX = 5;
const RECENT_DABS = 100;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1], Enter: [0, 0] };

const isNear = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) < STILL_PX;

class Pointer {
  constructor(chart, signal) {
    this.chart = chart;
    this.cursor = chart.root.querySelector(".cursor");
    this.dabs = [];
    chart.plot.addEventListener("pointerdown", (event) => this.press(event), { signal });
    // While a button is down, Plotly covers the whole window.
    document.addEventListener("pointerup", (event) => this.release(event), { signal });
    document.addEventListener("click", (event) => this.notePen(event), { capture: true, signal });
    chart.root.addEventListener("keydown", (event) => this.key(event), { signal });
    chart.root.addEventListener("blur", () => (this.cursor.hidden = true), { signal });
  }

  get axes() {
    const { xaxis, yaxis } = this.chart.plot._fullLayout;
    return [xaxis, yaxis];
  }

  // Clicks and keys can come faster than the server answers, so a burst trusts its own last pick.
  lastPick(event) {
    return event.timeStamp - this.picked?.time < BURST_MS ? this.picked.place : this.chart.data.click;
  }

  pick(place, event) {
    this.picked = { place, time: event.timeStamp };
    this.chart.send("point", { place });
  }

  // On a busy page, a button shows as chosen some time after its click.
  notePen(event) {
    const { pen } = this.chart.data ?? {};
    const button = pen && event.target.closest?.(`${pen} [aria-checked]`);
    if (button) this.clickedPen = { button, time: event.timeStamp };
  }

  dab(place, event) {
    const isFresh = event.timeStamp - this.clickedPen?.time < BURST_MS;
    const shown = document.querySelector(`${this.chart.data.pen} [aria-checked=true]`);
    const pen = (isFresh ? this.clickedPen.button : shown)?.textContent;
    const number = Math.max(Date.now(), (this.dabs.at(-1)?.number ?? 0) + 1);
    this.dabs = [...this.dabs, { number, place, pen }].slice(-RECENT_DABS);
    this.aim = place;
    this.chart.send("dabs", this.dabs);
  }

  press(event) {
    const { data, plot } = this.chart;
    if (!data?.point || !plot._fullLayout || event.button || event.target.closest(".modebar, .legend")) return;
    const box = plot.getBoundingClientRect();
    const pixels = [event.clientX - box.left, event.clientY - box.top].map((at, i) => at - this.axes[i]._offset);
    if (pixels.every((at, i) => at >= 0 && at <= this.axes[i]._length)) {
      this.pressed = { event, place: pixels.map((at, i) => this.axes[i].p2d(at)) };
    }
  }

  release(event) {
    const { pressed, first } = this;
    this.pressed = this.first = null;
    if (!pressed || !isNear(pressed.event, event)) return;
    if (this.chart.data.pen) return this.dab(pressed.place, event);
    // A double click resets the zoom, so it takes back what its first half picked.
    if (first && pressed.event.timeStamp - first.event.timeStamp < DOUBLE_CLICK_MS && isNear(first.event, event)) {
      return this.pick(first.before, event);
    }
    this.first = { event, before: this.lastPick(event) };
    this.pick(pressed.place, event);
  }

  key(event) {
    const { data } = this.chart;
    if (data.point && !data.pen && event.key === "Escape") return this.pick(null, event);
    if (!data.point || !ARROWS[event.key] || event.target !== this.chart.root) return;
    event.preventDefault();
    const from = (data.pen ? this.aim : this.lastPick(event)) ?? data.point;
    const place = this.axes.map(({ range: [low, high] }, i) => from[i] + (ARROWS[event.key][i] * (high - low)) / 25);
    if (!data.pen) return this.pick(place, event);
    this.aim = place;
    const [left, top] = this.axes.map((axis, i) => `${axis._offset + axis.d2p(place[i])}px`);
    Object.assign(this.cursor.style, { left, top });
    this.cursor.hidden = false;
    if (event.key === "Enter") this.dab(place, event);
  }
}
