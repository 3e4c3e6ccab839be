// The model at the map's handle: its predictions in one domain, and its score on each.
// views/vectors/clickable_map.py gives the data.

// A large network would hold up the hand, so other domains' scores then catch up over a few frames.
const SCORING_MS = 10;
const HEIGHT_UNDER_MAP = 250;

class View {
  constructor(root, data, part) {
    Object.assign(this, { root, data, part });
    this.model = data.weights && loadModel(data.weights);
    this.rows = this.model && this.prepared(data.rows);
    this.scores = new Float64Array(data.names.length);
    this.scoredAt = [];
    this.turn = 0;

    const heading = add(add(root, "div", { className: "behaviour" }), "div", { className: "heading" });
    this.words = add(heading, "p");
    this.hint = add(heading, "span", { className: "hint", textContent: "Drag the blue handle" });
    this.back = add(heading, "button", { textContent: "Back to its vector", onclick: () => part.dragged.release(null) });
    this.frame = add(root.firstChild, "div");
    if (data.names.length === 1) return;
    const title = `Its ${data.metric} on each domain`;
    this.bars = new Bars(add(root.firstChild, "div", { className: "scores" }), title, data.names, data.colours, data.heldOut);
  }

  // Flat rows come raw, and others as Python's `stored_rows`.
  prepared(rows) {
    return this.model.hBeforeZ ? this.model.read(rows) : rows;
  }

  // For each new `extra`, which says which domain is looked at.
  lookAt(extra) {
    this.extra = extra;
    this.asked = extra.asked && this.prepared(extra.asked);
    this.frame.replaceChildren();
    this.picture = new PICTURES[extra.picture.kind](this.frame, extra.picture, this.data.classes);
    if (this.picture.plot && !this.bars) this.picture.plot.height = HEIGHT_UNDER_MAP;
  }

  // Answers that Python gave: at rest, at just this place, or at the nearest if there is no model.
  storedSpot(place) {
    const { own, spots } = this.extra;
    if (!place) return own;
    const gaps = spots.map(({ place: [x, y] }) => Math.hypot(x - place[0], y - place[1]));
    const least = Math.min(...gaps);
    return this.model && least > 0 ? null : (spots[gaps.indexOf(least)] ?? own);
  }

  // The same, computed here.
  evaluate(place) {
    const { data: { plane, starts, truth, classes }, model, picture, extra: { focus } } = this;
    const z = plane.axes.toList().map(([across, up], k) => plane.origin[k] + across * place[0] + up * place[1]);
    const scoreOn = (domain) => {
      const [start, end] = [starts[domain], starts[domain + 1]];
      const answers = model.answers(this.rows.slice(start, end), z);
      this.scores[domain] = score(truth.subarray(start, end), answers, !classes);
      this.scoredAt[domain] = String(place);
      return answers;
    };
    const deadline = performance.now() + SCORING_MS;
    const answers = scoreOn(focus);
    const isWaiting = () => this.scores.some((_, domain) => this.scoredAt[domain] !== String(place));
    while (isWaiting()) {
      this.turn = (this.turn + 1) % this.scores.length;
      if (this.scoredAt[this.turn] !== String(place)) scoreOn(this.turn);
      if (performance.now() > deadline) break;
    }
    const spot = { scores: this.scores, isPartial: isWaiting() };
    if (picture instanceof Shares) return { ...spot, shown: picture.sharesOf(answers) };
    return { ...spot, shown: picture instanceof Regions ? model.at(this.asked, z) : model.answers(this.asked, z) };
  }

  // Which model is shown. A link may put the handle on a domain's vector.
  whose(place) {
    const { names, places, plane } = this.data;
    if (!place && this.extra.own.isPooled) return "The pooled network, as the rows say nothing of z";
    if (!place) return `The model at the vector of ${names[this.extra.focus]}`;
    const isThere = (row) => row.every((at, i) => Math.abs(at - place[i]) <= 1e-3 * Math.abs(at));
    const there = names.filter((_, i) => isThere(places.row(i)));
    return there.length === 1 && plane.origin.length <= 2 ? `The model at the vector of ${there[0]}` : "The model at your point";
  }

  draw() {
    if (this.extra !== this.part.extra) this.lookAt(this.part.extra);
    const { data: { names, metric, classes }, extra: { focus, own } } = this;
    const place = this.part.dragged.value;
    const { scores, shown, isPartial } = this.storedSpot(place) ?? this.evaluate(place);
    this.root.ariaBusy = String(Boolean(isPartial));
    if (isPartial) this.part.redraw();

    const full = classes ? (share) => percent(share, 1) : threeDigits;
    const result = Number.isNaN(scores[focus]) ? "" : `: ${metric} **${full(scores[focus])}**`;
    this.words.replaceChildren(`${this.whose(place)},\non domain ${names[focus]}`, ...withBold(result));
    [this.hint.hidden, this.back.hidden] = [Boolean(place), !place];
    this.picture.show(shown);
    // Errors keep one scale until they outgrow it, so that a bar is seen to rise.
    const greatest = (values) => Math.max(...values.filter(Number.isFinite), Number.MIN_VALUE);
    const top = classes ? 1 : Math.max(1.5 * greatest(own.scores), greatest(scores));
    this.bars?.show(scores, top, classes ? percent : threeDigits, full);
  }
}
