// A held-out domain that a visitor moves or draws, under a baseline's regions and an adapted model's.
// views/cloud.py gives the data, and in `extra` a stage for each frame of the player. A stage holds
// either both models' weights, or the answers of methods that only Python can fit.

const STACKED_HEIGHT = 235;
// Eq. 7 takes ten passes over the grid, and each costs more with more classes.
const [FINE_SIDE, COARSE_SIDE] = [40, 30];

class View {
  constructor(root, data, part) {
    Object.assign(this, { root, data, part });
    const [all, { axes, height, toScale }] = [add(root, "div", { className: "cloud" }), data];
    this.row = add(all, "div", { className: "panels" });
    this.panels = data.titles.map((title) => {
      const panel = add(this.row, "div", { className: "panel" });
      const heading = add(panel, "p", { className: "title" });
      add(heading, "span", { textContent: title });
      const plot = new Plot(panel, { label: `Decision regions: ${title}`, height, toScale, ...axes });
      return { plot, result: add(heading, "strong") };
    });
    this.map = data.hasMap && new SmallMap(add(this.row, "div", { className: "panel map" }), height);
    const [plots, buttons] = [this.panels.map(({ plot }) => plot), add(all, "div", { className: "buttons" })];
    this.pen = data.pen && new Pen(plots[1], buttons, data.pen, data.classes, part);
    this.mover = part.dragged && new Mover(plots[1], plots, data, part);
    this.back = this.mover && add(buttons, "button", { textContent: "Put them back", onclick: () => part.dragged.release(null) });
    this.note = add(buttons, "span", { className: "note", role: "status" });
    [this.crowd, this.rest] = [data.crowd.toList(), data.places.toList()];
  }

  get heldOut() {
    if (this.pen?.isInUse) return this.pen.rows;
    const moved = this.mover?.moved ?? AT_REST;
    return { places: this.rest.map((place) => movedPlace(place, this.data.pivot, moved)), truth: this.data.truth };
  }

  // Places as a model's rows. A chart of formants has its two columns the other way round.
  features(places) {
    return Matrix.of(places.map((place) => this.data.columns.map((axis) => place[axis])));
  }

  // What does not depend on the held-out points is computed once for each stage.
  prepare(stage) {
    const [baseline, latent] = stage.weights.map(loadModel);
    const grid = this.features(this.panels[0].plot.grid(latent.nOutputs > 2 ? COARSE_SIDE : FINE_SIDE));
    return { baseline, latent, grid: latent.read(grid), fixed: baseline.predict(baseline.read(grid)) };
  }

  // Each side's probabilities on the grid, answers for the points and accuracy; and their posterior.
  evaluate(stage, { places, truth }) {
    const { baseline, latent, grid, fixed } = (stage.prepared ??= this.prepare(stage));
    if (!places.length) return { chances: [fixed] };
    const X = this.features(places);
    const posterior = latent.posterior(X);
    const answers = [baseline, latent].map((model) => model.decide(model.predict(model.read(X), posterior)));
    const accuracies = answers.map((each) => score(truth, each));
    return { chances: [fixed, latent.predict(grid, posterior)], answers, accuracies, posterior };
  }

  // Python's answers hold only for the points that it was given.
  isFittedTo({ moved, dabs }) {
    return String(moved) === String(this.part.dragged?.value ?? null) && String(dabs) === String(this.pen?.dabs ?? []);
  }

  draw() {
    const { data, part: { extra } } = this;
    // While Python refits, the old regions stay, faded.
    if (extra.stages.length) this.newest = extra;
    const stages = this.newest?.stages ?? [];
    const stage = stages[Math.min(window.zsdaPlayers?.[data.player]?.frame ?? Infinity, stages.length - 1)];
    const rows = this.heldOut;
    const isStale = stage && !stage.weights && !this.isFittedTo(this.newest);
    let found = stage?.weights ? this.evaluate(stage, rows) : (stage ?? {});
    if (isStale) found = { chances: found.chances };

    const isNarrow = this.root.clientWidth < 520;
    this.row.classList.toggle("stacked", isNarrow);
    this.panels.forEach(({ plot, result }, side) => {
      plot.height = isNarrow ? STACKED_HEIGHT : data.height;
      this.drawPanel(plot, side, rows, found, isStale);
      const accuracy = found.accuracies?.[side] ?? NaN;
      result.textContent = Number.isNaN(accuracy) ? "–" : percent(accuracy);
      result.dataset.value = accuracy;
    });
    if (this.map && stage?.map) {
      this.map.plot.height = isNarrow ? STACKED_HEIGHT / 1.5 : this.panels[0].plot.box.height + 2;
      this.map.show(stage.map, found.posterior);
    }
    this.drawControls(rows, isStale);
  }

  drawPanel(plot, side, { places, truth }, { chances, answers, ringed = [] }, isStale) {
    const { colours, names } = this.data.classes;
    plot.clear();
    plot.frame();
    const strength = isStale ? 0.35 : 1;
    const drawRegions = () => chances?.[side] && paintRegions(plot, chances[side], colours, strength);
    const drawSources = () => plot.rows(this.crowd, this.data.crowdTruth, colours, { radius: 1.8, opacity: 0.45, stroke: null });
    if (side === 0) plot.backdrop([chances?.[0], strength], () => [drawRegions(), drawSources()]);
    else if (places.length) drawRegions();
    else drawSources();
    const radius = places.length <= 40 ? 5 : 3.2;
    plot.rows(places, truth, colours, { radius });
    const isWrong = (_, i) => !Number.isNaN(truth[i]) && answers[side][i] !== truth[i];
    if (answers) plot.crosses(places.filter(isWrong), radius + 1);
    plot.marks(ringed.map((i) => places[i]), { radius: 8, stroke: plot.ink, width: 2 });
    if (chances?.[side]) nameRegions(plot, chances[side], names, this.crowd);
  }

  drawControls({ places }, isStale) {
    const { pen, mover } = this;
    pen?.draw();
    mover?.draw(Boolean(pen?.isInUse));
    if (mover) Object.assign(this.back, { disabled: !this.part.dragged.value, hidden: Boolean(pen?.isInUse) });
    let note = "Faint: the sources' points. Crossed: a mistake.";
    if (pen?.isInUse && pen.isFull) note = `The drawing is full, with ${pen.dabs.length} dabs.`;
    else if (!places.length) note = "Draw points of each class in the second picture.";
    else if (isStale) note = "This method learns from the held-out points, so it is fitted again when you let go.";
    if (note !== this.note.textContent) this.note.textContent = note;
  }
}
