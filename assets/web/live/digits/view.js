// Tilted digits: test digits under a dial, or the visitor's own, read with z and without.
// Both go the same way: pixels, the posterior of the set, and each network's answers.

const HAND = 10;
const SWEEP = { degrees: 80, seconds: 18 };
// An answer with a lower probability gets a question mark.
const SURE = 0.6;
const MAP_NOTE = "Its map of the tilts it trained on. The ring is z, where it puts these digits. Drag it to mislead.";

class View {
  constructor(root, data, part) {
    Object.assign(this, { data, part, isWriting: part.extra.isWriting, deal: 0, pinned: null });
    this.networks = { adapted: loadModel(data.networks.adapted), baseline: loadModel(data.networks.baseline) };
    this.tilt = part.dragged.value?.[0] ?? data.tilt;
    this.linked = String(part.dragged.value);
    this.frame = add(add(root, "div", { className: "zsda-digits" }), "div", { className: "frame" });
    this.addButtons();

    this.tests = new Strip(this.frame, HAND, "New digits");
    this.tiles = this.tests.places.map((place) => add(place, "canvas", { width: SIDE, height: SIDE }));
    this.paintTiles();
    this.written = new Strip(this.frame, N_PADS, "Your digits");
    this.pads = new Pads(this.written.places, () => this.change());
    this.frame.addEventListener("keydown", (event) => {
      if (this.isWriting && event.key === "z" && (event.ctrlKey || event.metaKey)) this.pads.undo();
    });

    const reach = { most: data.scores.tilts.at(-1), trained: data.sources.tilts.at(-1) };
    const release = () => this.isWriting || part.dragged.release([this.tilt]);
    this.dial = new Dial(this.frame, reach, { tilt: () => this.dialTilt, turn: (tilt) => this.turn(tilt), release });
    this.addScores();
    const side = add(this.frame, "div", { className: "map" });
    this.guess = add(side, "p", { className: "guess" });
    this.map = new TiltMap(side, data.sources, (z) => this.change({ pinned: z, sweep: null }));
    add(side, "p", { className: "note", textContent: MAP_NOTE });

    if (!this.isWriting && !part.dragged.value && !wantsStillness()) this.startSweep();
    new IntersectionObserver((entries) => (this.isHidden = !entries.at(-1).isIntersecting)).observe(this.frame);
  }

  addButtons() {
    const [modes, tools] = ["modes", "tools"].map((className) => add(this.frame, "div", { className }));
    const button = (parent, textContent, onclick) => add(parent, "button", { type: "button", textContent, onclick });
    this.buttons = {
      dial: button(modes, "Turn the dial", () => this.change({ isWriting: false })),
      write: button(modes, "Write your own", () => this.change({ isWriting: true, sweep: null })),
      sweep: button(tools, "", () => (this.sweep ? this.hold() : this.startSweep())),
      deal: button(tools, "Other digits", () => this.dealNext()),
      example: button(tools, "Example", () => this.pads.example()),
      undo: button(tools, "Undo", () => this.pads.undo()),
      clear: button(tools, "Clear", () => this.pads.clear()),
    };
  }

  addScores() {
    const scores = add(this.frame, "div", { className: "scores" });
    this.scoresTitle = add(scores, "p", { className: "note" });
    this.bars = Object.entries(NETWORKS).map(([network, textContent]) => {
      const line = add(scores, "div", { className: `score ${network}` });
      add(line, "span", { className: `name ${network}`, textContent });
      return { network, bar: add(add(line, "span", { className: "track" }), "span"), figure: add(line, "b") };
    });
    this.verdict = add(scores, "p", { className: "verdict" });
  }

  // Any change but a drag of z gives z back to the network.
  change(state = {}) {
    Object.assign(this, { pinned: null }, state);
    this.part.redraw();
  }

  get dialTilt() {
    return this.isWriting ? this.pads.turn : this.tilt;
  }

  turn(tilt) {
    if (this.isWriting) this.pads.turn = tilt;
    else this.part.dragged.move([(this.tilt = tilt)]);
    this.change({ sweep: null });
  }

  hold() {
    this.change({ sweep: null });
    this.part.dragged.release([this.tilt]);
  }

  // The dial swings as a pendulum does, from where it stands, and rests while it is out of sight.
  // Each pass through the top brings other digits, so that no lucky ten stand for all.
  startSweep() {
    const sweep = { phase: Math.asin(clamp(this.tilt / SWEEP.degrees, -1, 1)), time: null };
    const swing = (time) => {
      if (this.sweep !== sweep || !this.frame.isConnected) return;
      requestAnimationFrame(swing);
      const seconds = this.isHidden ? 0 : Math.min((time - (sweep.time ?? time)) / 1000, 0.1);
      Object.assign(sweep, { phase: sweep.phase + (2 * Math.PI * seconds) / SWEEP.seconds, time });
      const tilt = Math.round(SWEEP.degrees * Math.sin(sweep.phase));
      if (tilt === this.tilt) return;
      if ((tilt < 0) !== (this.tilt < 0)) this.dealNext();
      this.tilt = tilt;
      this.draw();
    };
    this.change({ sweep });
    requestAnimationFrame(swing);
  }

  // A new link, such as the one that Back leads to, moves the dial.
  followLink() {
    const { value } = this.part.dragged;
    if (String(value) !== this.linked) [this.linked, this.tilt] = [String(value), value?.[0] ?? this.data.tilt];
  }

  dealNext() {
    this.change({ deal: (this.deal + 1) % (this.data.labels.length / HAND) });
    this.paintTiles();
  }

  paintTiles() {
    this.tiles.forEach((tile, i) => {
      const picture = new ImageData(SIDE, SIDE).data.fill(255);
      this.data.images.row(this.deal * HAND + i).forEach((ink, at) => (picture[4 * at + 3] = ink));
      tile.getContext("2d").putImageData(new ImageData(picture, SIDE), 0, 0);
    });
  }

  // The set's posterior, and each network's digit and its probability for each row.
  read(rows) {
    const X = Matrix.of(rows);
    const posterior = this.pinned ? { mean: this.pinned, std: [0, 0] } : this.networks.adapted.posterior(X);
    const answersOf = (network) => {
      const probabilities = network.predict(network.read(X), posterior);
      return Array.from(network.decide(probabilities), (digit, i) => ({ digit, probability: probabilities.row(i)[digit] }));
    };
    return { posterior, adapted: answersOf(this.networks.adapted), baseline: answersOf(this.networks.baseline) };
  }

  draw() {
    this.followLink();
    const { posterior, trail = [], verdict } = this.isWriting ? this.drawWritten() : this.drawTests();
    // The sources' tilts come on top of their writers' own lean, and a visitor's slant does not.
    const guess = posterior && this.map.tiltAt(posterior.mean) + (this.isWriting ? this.data.usualLean : 0);
    this.map.draw(posterior, trail);
    this.drawGuess(guess);
    this.drawScores(this.isWriting ? null : this.tilt);
    this.dial.draw(this.dialTilt, this.isWriting ? "turn your ink" : "turn me");
    this.verdict.setAttribute("aria-live", this.sweep ? "off" : "polite");
    setText(this.verdict, verdict);
    this.drawButtons();
  }

  drawTests() {
    const rows = this.tiles.map((_, i) => this.deal * HAND + i);
    const reading = this.read(rows.map((row) => pixelsOfImage(this.data.images.row(row), this.tilt)));
    for (const tile of this.tiles) tile.style.rotate = `${-this.tilt}deg`;
    const right = { adapted: 0, baseline: 0 };
    for (const network in NETWORKS) {
      reading[network].forEach(({ digit }, i) => {
        const isRight = digit === this.data.labels[rows[i]];
        right[network] += isRight;
        this.tests.answer(i, network, digit, isRight ? "right" : "wrong");
      });
    }
    const counts = `${right.adapted} right against ${right.baseline}`;
    const effect = ["Adapting hurts", "Adapting does not help", "Adapting helps"][Math.sign(right.adapted - right.baseline) + 1];
    const beyond = Math.abs(this.tilt) > this.data.sources.tilts.at(-1) ? " Neither network was trained this far round." : "";
    const verdict = this.pinned ? `At the z that you chose, ${counts}.` : `${effect} on these ten: ${counts}.`;
    return { posterior: reading.posterior, verdict: verdict + beyond };
  }

  drawWritten() {
    const pads = this.pads.draw();
    pads.forEach(({ pixels, fault = "" }, i) => {
      if (!pixels) for (const network in NETWORKS) this.written.answer(i, network, fault, "fault");
    });
    const columns = pads.flatMap(({ pixels }, i) => (pixels ? [i] : []));
    const left = pads.some(({ fault }) => fault) ? " A dot or a scribble is left out." : "";
    if (!columns.length) return { posterior: null, verdict: `Write a digit in each box, all at one slant, or even on their sides.${left}` };

    const rows = columns.map((i) => pads[i].pixels);
    const reading = this.read(rows);
    const differs = rows.map((_, n) => reading.adapted[n].digit !== reading.baseline[n].digit);
    for (const network in NETWORKS) {
      reading[network].forEach(({ digit, probability }, n) => {
        this.written.answer(columns[n], network, probability < SURE ? `${digit}?` : digit, differs[n] ? "differs" : "");
      });
    }
    const count = differs.filter(Boolean).length;
    const effect = count ? `The networks disagree on ${count}. You know which is right.` : "Both read the same, so adapting changes nothing here.";
    const advice = rows.length < 3 ? " Write more: so few say little about a tilt." : "";
    const trail = rows.slice(1).map((_, n) => this.networks.adapted.posterior(Matrix.of(rows.slice(0, n + 1))).mean);
    return { posterior: reading.posterior, trail: this.pinned ? [] : trail, verdict: effect + advice + left };
  }

  drawGuess(tilt) {
    this.guess.dataset.tilt = tilt ?? "";
    if (tilt === null) return setText(this.guess, "No digits to go by yet");
    setText(this.guess, `${this.pinned ? "You tell the network" : "The network guesses"}: ${tiltInWords(tilt)}`);
  }

  // At the nearest tilt that was measured, or with null over all those between the sources.
  drawScores(tilt) {
    const { tilts, count, ...scores } = this.data.scores;
    const gaps = tilts.map((measured) => Math.abs(measured - tilt));
    const nearest = gaps.indexOf(Math.min(...gaps));
    const where = tilt === null ? "over twelve new tilts" : "near this tilt";
    setText(this.scoresTitle, `Right answers on ${count} test digits ${where}${this.pinned ? ", at its own guess" : ""}`);
    for (const { network, bar, figure } of this.bars) {
      const share = tilt === null ? this.data.overall[network] : scores[network][nearest];
      bar.style.width = `${100 * share}%`;
      setText(figure, `${(100 * share).toFixed(1)}%`);
    }
  }

  drawButtons() {
    const { buttons, isWriting } = this;
    buttons.dial.setAttribute("aria-pressed", !isWriting);
    buttons.write.setAttribute("aria-pressed", isWriting);
    for (const element of [this.tests.element, buttons.sweep, buttons.deal]) element.hidden = isWriting;
    for (const element of [this.written.element, buttons.example, buttons.undo, buttons.clear]) element.hidden = !isWriting;
    setText(buttons.sweep, this.sweep ? "Hold still" : "Keep turning");
    buttons.undo.disabled = !this.pads.earlier.length;
    buttons.clear.disabled = this.pads.isEmpty;
  }
}
