// The plane of z: each source as a digit at its own tilt, and the contour of the new digits.

const MAP_SIZE = [340, 300];
const MAP_MARGIN = 58;

const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
const insideMap = (point) => point.map((part, k) => clamp(part, 0, MAP_SIZE[k]));

// The prior is round, so no direction of z is special. These axes lay the sources out as the dial
// has them: the last on the left, the first on the right, and the upright one on top.
function axesLikeTheDial(means) {
  const chord = minus(means[0], means.at(-1));
  const across = chord.map((part) => part / Math.hypot(...chord));
  const side = Math.sign(dot(turned(across, 90), minus(means[0], means[Math.floor(means.length / 2)])));
  return [across, turned(across, 90 * side)];
}

class TiltMap {
  // `moved(z)` hears of a drag of the contour, and `moved(null)` of its end.
  constructor(parent, { tilts, means, colours }, moved) {
    [this.tilts, this.means, this.axes] = [tilts, means, axesLikeTheDial(means)];
    const ranges = this.axes.map((axis) => means.map((z) => dot(z, axis))).map((all) => [Math.min(...all), Math.max(...all)]);
    this.middle = ranges.map(([low, high]) => (low + high) / 2);
    this.scale = Math.min(...ranges.map(([low, high], k) => (MAP_SIZE[k] - 2 * MAP_MARGIN) / (high - low)));

    this.box = add(parent, "div", { className: "plane" });
    const svg = addShape(this.box, "svg", { viewBox: `0 0 ${MAP_SIZE.join(" ")}`, role: "img" });
    svg.setAttribute("aria-label", "The training domains lie along a curve, in the order of their tilts");
    addShape(svg, "path", { class: "curve", d: `M${means.map((z) => this.place(z)).join(" ")}` });
    means.forEach((z, i) => {
      const source = addShape(svg, "g", { transform: `translate(${this.place(z)}) rotate(${-tilts[i]})` });
      addShape(source, "circle", { r: 11, fill: colours[i] });
      addShape(source, "text", { class: "source" }, "4");
      addShape(source, "title", {}, `Training digits, ${tiltInWords(tilts[i])}`);
    });
    this.trail = addShape(svg, "path", { class: "trail" });
    this.rings = [2, 1].map(() => addShape(svg, "ellipse", { class: "ring" }));

    const moveTo = (point) => {
      this.at = insideMap(point);
      moved(this.vector(this.at));
    };
    const nudge = ([across, up]) => moveTo([this.at[0] + 8 * across, this.at[1] - 8 * up]);
    this.handle = addHandle(this.box, "Drag z", { move: (event) => moveTo(pointIn(svg, event)), nudge });
    for (const end of ["lostpointercapture", "blur"]) this.handle.addEventListener(end, () => moved(null));
  }

  place(z) {
    return this.axes.map((axis, k) => MAP_SIZE[k] / 2 + this.scale * (dot(z, axis) - this.middle[k]));
  }

  vector(point) {
    const along = point.map((part, k) => this.middle[k] + (part - MAP_SIZE[k] / 2) / this.scale);
    return [0, 1].map((k) => along[0] * this.axes[0][k] + along[1] * this.axes[1][k]);
  }

  // The tilt at the point of the sources' curve that is nearest to z.
  tiltAt(z) {
    const pieces = this.means.slice(1).map((end, i) => ({ i, ...nearestOnSegment(z, this.means[i], end) }));
    const { i, along } = pieces.reduce((best, piece) => (piece.gap < best.gap ? piece : best));
    return this.tilts[i] + along * (this.tilts[i + 1] - this.tilts[i]);
  }

  // `posterior` is null while there are no digits. `trail` has the vectors that led to it.
  draw(posterior, trail) {
    this.box.classList.toggle("empty", !posterior);
    if (!posterior) return;
    const inside = (z) => insideMap(this.place(z));
    this.at = inside(posterior.mean);
    const [across, down] = this.axes;
    const transform = `matrix(${[across[0], down[0], across[1], down[1], ...this.at]})`;
    this.rings.forEach((ring, i) => {
      const [rx, ry] = posterior.std.map((std) => (i + 1) * std * this.scale);
      setAttributes(ring, { transform, rx, ry });
    });
    this.trail.setAttribute("d", `M${[...trail, posterior.mean].map(inside).join(" ")}`);
    [this.handle.style.left, this.handle.style.top] = this.at.map((part, k) => `${(100 * part) / MAP_SIZE[k]}%`);
  }
}
