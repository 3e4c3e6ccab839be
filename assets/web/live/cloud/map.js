// The sources' vectors, and the contour of the domain that is being moved.

class SmallMap {
  constructor(parent, height) {
    add(parent, "p", { className: "title", textContent: "Its z, among the sources'" });
    const label = "The sources' domain vectors, and the held-out domain's posterior";
    this.plot = new Plot(parent, { label, height, x: {}, y: {} });
  }

  // The window has the sources in its middle, and grows to keep the moving contour in sight.
  fit(sources, ring) {
    const { plot } = this;
    const middle = [0, 1].map((i) => (Math.min(...sources.map((s) => s[i])) + Math.max(...sources.map((s) => s[i]))) / 2);
    const halves = [plot.canvas.clientWidth / 2, plot.height / 2];
    const unitFor = (places) => Math.max(...places.flatMap((place) => place.map((at, i) => Math.abs(at - middle[i]) / halves[i])));
    const unit = Math.max(1.35 * unitFor(sources), 1.1 * unitFor([middle, ...ring]), 1e-9);
    [plot.x.range, plot.y.range] = middle.map((at, i) => [at - unit * halves[i], at + unit * halves[i]]);
  }

  show({ axes, sources, colours, captions }, posterior) {
    const { plot } = this;
    const [places, ring] = [sources.toList(), posterior ? contour(posterior, axes.toList()) : []];
    this.fit(places, ring);
    plot.clear();
    plot.frame();
    places.forEach((place, i) => plot.marks([place], { fill: colours[i], radius: 4, opacity: 0.85 }));
    for (const [caption, place] of captions) {
      const [x, y] = plot.pixel(place);
      plot.write(caption, [x, y - 12], { halo: true, weight: 600 });
    }
    if (!posterior) return;
    plot.line(ring, { fill: GREY, opacity: 0.2 });
    plot.line(ring, { stroke: plot.ink, width: 1.5, dash: [5, 3] });
    plot.marks([middleOf(ring.slice(1))], { shape: 3, radius: 6, fill: plot.ink, stroke: plot.paper });
  }
}

// The 1σ ellipse of a diagonal Gaussian's marginal on the plane with these `axes`, a row for each of K.
function contour({ mean, std }, axes) {
  const sum = (term) => axes.reduce((total, axis, k) => total + term(axis, k), 0);
  const centre = [0, 1].map((i) => sum((axis, k) => axis[i] * mean[k]));
  const covariance = (i, j) => sum((axis, k) => axis[i] * axis[j] * std[k] ** 2);
  // Its Cholesky factor turns a circle into the ellipse.
  const a = Math.sqrt(covariance(0, 0));
  const b = covariance(0, 1) / a;
  const c = Math.sqrt(Math.max(covariance(1, 1) - b ** 2, 0));
  return steps(0, 2 * Math.PI, 41).map((t) => [centre[0] + a * Math.cos(t), centre[1] + b * Math.cos(t) + c * Math.sin(t)]);
}
