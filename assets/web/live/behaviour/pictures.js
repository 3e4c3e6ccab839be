// What a model does on one domain. Each picture takes its drawing from figures/behaviour.py, and
// `show` takes what `Picture.shown` gives there.

const OURS = "#3f90da";
const MOST_NAMES = 13;

// Bars that name themselves on hover. Few enough have their names below and their values above.
// In a crowded row, a bar is named only if there is room, and hatched bars get that room first.
class Bars {
  constructor(parent, title, names, colours, hatched = []) {
    add(parent, "p", { className: "title", textContent: title });
    const row = add(parent, "div", { className: "bars" });
    this.names = names;
    this.bars = names.map((name, i) => {
      const slot = add(row, "div", { className: "slot" });
      const bar = add(slot, "div", { className: hatched[i] ? "bar hatched" : "bar" });
      bar.style.backgroundColor = colours[i];
      add(slot, "span", { className: "name", textContent: name });
      return bar;
    });
    if (names.length <= MOST_NAMES) return;
    row.classList.add("crowded");
    const labels = [...row.querySelectorAll(".name")];
    const hatchedFirst = [...labels.filter((_, i) => hatched[i]), ...labels.filter((_, i) => !hatched[i])];
    new ResizeObserver(() => hideOverlapping(hatchedFirst)).observe(row);
  }

  show(values, top, brief, full = brief) {
    this.bars.forEach((bar, i) => {
      const isKnown = !Number.isNaN(values[i]);
      bar.style.height = isKnown ? `${(100 * values[i]) / top}%` : "0";
      Object.assign(bar.dataset, { value: values[i], text: isKnown ? brief(values[i]) : "" });
      bar.parentElement.title = `${this.names[i]}: ${isKnown ? full(values[i]) : "no labels"}`;
    });
  }
}

class Regions {
  constructor(parent, { axes, places, truth, crowd }, classes) {
    this.plot = new Plot(parent, { label: "Its decision regions, under the domain's rows", height: 310, ...axes });
    Object.assign(this, { places: places.toList(), crowd: crowd.toList(), truth, classes });
    this.plot.nameOnHover(this.places, (i) => classes.names[truth[i]] ?? "unlabelled");
  }

  show(chances) {
    const { plot, classes } = this;
    plot.clear();
    plot.frame();
    paintRegions(plot, chances, classes.colours);
    plot.rows(this.places, this.truth, classes.colours);
    nameRegions(plot, chances, classes.names, this.crowd);
  }
}

class Curve {
  constructor(parent, { axes, places }) {
    this.plot = new Plot(parent, { label: "Its curve, over the domain's rows", height: 310, ...axes });
    this.places = places.toList();
    this.plot.nameOnHover(this.places, (i) => this.places[i].map(threeDigits).join(", "));
  }

  show(curve) {
    const { plot } = this;
    plot.clear();
    plot.frame();
    plot.marks(this.places, { fill: OURS, radius: 3, opacity: 0.7 });
    plot.line(steps(...plot.x.range, curve.length).map((x, i) => [x, curve[i]]), { stroke: plot.ink, width: 3 });
  }
}

class Images {
  constructor(parent, { sheet, truth }, classes) {
    const gallery = add(parent, "div", { className: "gallery" });
    gallery.style.cssText = `--columns: ${truth.length / 2}; --sheet: url(${sheet})`;
    this.nameOf = (label) => (classes ? classes.names[label] : threeDigits(label));
    this.isWrong = (answer, i) => Boolean(classes) && !Number.isNaN(truth[i]) && answer !== truth[i];
    this.captions = Array.from(truth, (label, i) => {
      const figure = add(gallery, "div", { title: Number.isNaN(label) ? "unlabelled" : this.nameOf(label) });
      add(figure, "div", { className: "tile" }).style.backgroundPositionX = `${(100 * i) / (truth.length - 1)}%`;
      return add(figure, "span");
    });
  }

  show(answers) {
    this.captions.forEach((caption, i) => {
      const isWrong = this.isWrong(answers[i], i);
      caption.parentElement.classList.toggle("wrong", isWrong);
      caption.textContent = `${isWrong ? "✗ " : ""}${this.nameOf(answers[i])}`;
    });
  }
}

class Shares {
  constructor(parent, { edges, truth }, classes) {
    const rangeName = (low, high) => {
      if (!classes) return threeDigits((low + high) / 2);
      const [first, last] = [classes.names[Math.ceil(low)], classes.names[Math.ceil(high) - 1]];
      return first === last ? first : `${first} to ${last}`;
    };
    const names = Array.from(truth, (_, i) => rangeName(edges[i], edges[i + 1]));
    const title = `The share of rows that gets each label${truth.some(Boolean) ? "; a line marks the true share" : ""}`;
    this.bars = new Bars(add(parent, "div", { className: "shares" }), title, names, names.map(() => OURS));
    this.lines = this.bars.bars.map((bar) => truth.some(Boolean) && add(bar.parentElement, "div", { className: "true" }));
    Object.assign(this, { edges, truth });
  }

  // From the answers for the domain's rows. One beyond the edges counts towards the nearest range.
  sharesOf(answers) {
    const shares = new Float64Array(this.truth.length);
    for (const answer of answers) {
      const range = this.edges.findLastIndex((edge) => edge <= answer);
      shares[clamp(range, 0, shares.length - 1)] += 1 / answers.length;
    }
    return shares;
  }

  show(shares) {
    const top = Math.max(...shares, 1.5 * Math.max(...this.truth));
    this.bars.show(shares, top, percent);
    this.lines.forEach((line, i) => line && (line.style.bottom = `${(100 * this.truth[i]) / top}%`));
  }
}

const PICTURES = { regions: Regions, curve: Curve, images: Images, shares: Shares };
