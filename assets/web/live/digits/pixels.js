// From a picture or from pen strokes to the 16 × 16 pixels that the networks read.

const SIDE = 28;
const SMALL_SIDE = 16;
// An MNIST digit is about 20 pixels long, and its pen between 2 and 3 wide.
const STROKES_SPAN = 19;
const PEN_RADIUS = 1.1;

// As in datasets/digits.py: each small pixel is the mean of those whose centres lie in it.
function shrunk(image) {
  const [sums, counts] = [new Float32Array(SMALL_SIDE ** 2), new Uint8Array(SMALL_SIDE ** 2)];
  const cell = (i) => Math.ceil(((i + 0.5) * SMALL_SIDE) / SIDE) - 1;
  image.forEach((ink, at) => {
    const place = cell(Math.floor(at / SIDE)) * SMALL_SIDE + cell(at % SIDE);
    sums[place] += ink;
    counts[place] += 1;
  });
  return sums.map((sum, place) => sum / counts[place]);
}

// A stored digit, turned about its middle by bilinear interpolation.
function pixelsOfImage(bytes, tilt) {
  const middle = (SIDE - 1) / 2;
  const ink = (x, y) => (x < 0 || y < 0 || x >= SIDE || y >= SIDE ? 0 : bytes[y * SIDE + x] / 255);
  const [cos, sin] = turned([1, 0], -tilt);
  const image = new Float32Array(SIDE * SIDE).map((_, at) => {
    const [across, down] = [(at % SIDE) - middle, Math.floor(at / SIDE) - middle];
    const [x, y] = [middle + across * cos - down * sin, middle + across * sin + down * cos];
    const [left, top] = [Math.floor(x), Math.floor(y)];
    const onLine = (line) => ink(left, line) * (left + 1 - x) + ink(left + 1, line) * (x - left);
    return onLine(top) * (top + 1 - y) + onLine(top + 1) * (y - top);
  });
  return shrunk(image);
}

// The strokes' greatest extent in any direction, which turning them does not change.
function spanOf(strokes) {
  const extents = Array.from({ length: 12 }, (_, i) => {
    const along = strokes.flat().map((point) => turned(point, 15 * i)[0]);
    return along.reduce((a, b) => Math.max(a, b)) - along.reduce((a, b) => Math.min(a, b));
  });
  return Math.max(...extents);
}

// A stroke of one point is a segment of no length.
const segmentsOf = (strokes) => strokes.flatMap((points) => points.map((point, i) => [points[Math.max(i - 1, 0)], point]));

function inked(segments) {
  const image = new Float32Array(SIDE * SIDE);
  const near = (p, q) => [Math.max(Math.floor(Math.min(p, q)) - 2, 0), Math.min(Math.max(p, q) + 2, SIDE - 1)];
  for (const [a, b] of segments) {
    const [[left, right], [top, bottom]] = [near(a[0], b[0]), near(a[1], b[1])];
    for (let y = top; y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const cover = clamp(PEN_RADIUS + 0.5 - nearestOnSegment([x, y], a, b).gap, 0, 1);
        image[y * SIDE + x] = Math.max(image[y * SIDE + x], cover);
      }
    }
  }
  return image;
}

// Strokes at MNIST's size and in its pen, and centred by their mass as its digits are.
function pixelsOfStrokes(strokes) {
  const [scale, segments, points] = [STROKES_SPAN / spanOf(strokes), segmentsOf(strokes), strokes.flat()];
  const placed = (shift) => segments.map((ends) => ends.map((end) => end.map((part, k) => part * scale + shift[k])));
  const corner = [0, 1].map((k) => 4 - scale * points.reduce((least, point) => Math.min(least, point[k]), Infinity));
  let [mass, across, down] = [0, 0, 0];
  inked(placed(corner)).forEach((ink, at) => {
    mass += ink;
    across += ink * (at % SIDE);
    down += ink * Math.floor(at / SIDE);
  });
  const middle = (SIDE - 1) / 2;
  return shrunk(inked(placed([corner[0] + middle - across / mass, corner[1] + middle - down / mass])));
}
