// Decision regions on a Plot, from a Matrix of class probabilities at the places of its `grid`.

// Paler where the model is less sure.
function paintRegions(plot, chances, colours, strength = 1) {
  const side = Math.sqrt(chances.rows);
  const { areas, borders, winners } = traceRegions(chances, plot.grid(side).map((place) => plot.pixel(place)));
  areas.forEach((area, c) => plot.paint(area, { fill: colours[c], opacity: 0.36 * strength }));

  const doubt = new ImageData(side, side);
  winners.forEach((winner, i) => {
    const fromTop = (side - 1 - Math.floor(i / side)) * side + (i % side);
    doubt.data[4 * fromTop + 3] = 255 * Math.min(1.5 * (1 - chances.values[i * chances.columns + winner]), 0.7);
  });
  const [{ pen, box }, eraser] = [plot, (plot.eraser ??= new OffscreenCanvas(side, side))];
  eraser.getContext("2d").putImageData(doubt, 0, 0);
  pen.globalCompositeOperation = "destination-out";
  pen.drawImage(eraser, 0.5, 0.5, side - 1, side - 1, box.left, box.top, box.width, box.height);
  pen.globalCompositeOperation = "source-over";
  plot.paint(borders, { stroke: plot.ink, opacity: 0.45 * strength });
}

// With more than two classes, each one's name goes amid those of the `crowd` of places that get it.
function nameRegions(plot, chances, names, crowd) {
  if (chances.columns <= 2) return;
  const [side, winners, { box }] = [Math.sqrt(chances.rows), argmax(chances), plot];
  const nearest = (share) => clamp(Math.round(share * (side - 1)), 0, side - 1);
  const winnerAt = ([x, y]) => winners[nearest(1 - (y - box.top) / box.height) * side + nearest((x - box.left) / box.width)];
  const written = [];
  for (const [winner, pixels] of Map.groupBy(crowd.map((place) => plot.pixel(place)), winnerAt)) {
    const [x, y] = middleOf(pixels);
    const half = 4 * names[winner].length;
    if (written.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 12)) continue;
    plot.write(names[winner], [x, y], { size: 13, weight: 700, halo: true });
    written.push({ x, y, half });
  }
}

// Each class's area, and the borders between them, from probabilities at the `pixels` of a square grid.
// A border crosses a cell's edge where the two classes at its ends are equally likely.
function traceRegions(chances, pixels) {
  const [side, winners, borders, areas] = [Math.sqrt(chances.rows), argmax(chances), new Path2D(), []];
  const areaAt = (i) => (areas[winners[i]] ??= new Path2D());
  const logChance = (i, c) => Math.log(chances.values[i * chances.columns + c] + 1e-30);
  const lead = (i, rival) => logChance(i, winners[i]) - logChance(i, winners[rival]);
  const between = (i, j) => {
    const share = lead(i, j) / (lead(i, j) + lead(j, i)) || 0.5;
    return pixels[i].map((from, axis) => from + share * (pixels[j][axis] - from));
  };
  const cornersOf = (i) => [i, i + 1, i + side + 1, i + side];
  const isCell = (i) => i % side < side - 1;
  const isPlain = (i) => isCell(i) && cornersOf(i).every((corner) => winners[corner] === winners[i]);
  for (let i = 0; i < side * (side - 1); i++) {
    if (!isCell(i)) continue;
    const corners = cornersOf(i);
    if (isPlain(i)) {
      while (isPlain(i + 1)) i++; // A line of cells with no border is one rectangle.
      polygon(areaAt(i), [corners[0], i + 1, i + side + 1, corners[3]].map((corner) => pixels[corner]));
      continue;
    }
    const edges = corners.map((corner, k) => between(corner, corners[(k + 1) % 4]));
    const crossings = edges.filter((_, k) => winners[corners[k]] !== winners[corners[(k + 1) % 4]]);
    const middle = middleOf(crossings);
    corners.forEach((corner, k) => polygon(areaAt(corner), [pixels[corner], edges[k], middle, edges[(k + 3) % 4]]));
    for (const crossing of crossings) polygon(borders, [crossing, middle]);
  }
  return { areas, borders, winners };
}
