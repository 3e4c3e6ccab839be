// Matrices in typed arrays, and the few things that a forward pass does with them.

class Matrix {
  constructor(rows, columns, values = new Float32Array(rows * columns)) {
    this.rows = rows;
    this.columns = columns;
    this.values = values;
  }

  // From a list of rows, such as [[1, 2], [3, 4]].
  static of(rows, Numbers = Float32Array) {
    const matrix = new Matrix(rows.length, rows[0].length, new Numbers(rows.length * rows[0].length));
    rows.forEach((row, i) => matrix.values.set(row, i * matrix.columns));
    return matrix;
  }

  row(i) {
    return this.values.subarray(i * this.columns, (i + 1) * this.columns);
  }

  // The rows from `start` up to `end`, which are not copied.
  slice(start, end) {
    return new Matrix(end - start, this.columns, this.values.subarray(start * this.columns, end * this.columns));
  }

  toList() {
    return Array.from({ length: this.rows }, (_, i) => Array.from(this.row(i)));
  }

  meanRow() {
    const sums = new Float64Array(this.columns);
    for (let i = 0; i < this.rows; i++) {
      for (let j = 0; j < this.columns; j++) sums[j] += this.values[i * this.columns + j];
    }
    return sums.map((sum) => sum / this.rows);
  }
}

// X Wᵀ + b, as torch's `linear`. Nearly all of a drag's time goes here, so each weight that is
// fetched serves four rows. Past the end, the last row stands in for the missing ones.
function linear(X, { weight, bias }) {
  const [n, m] = [X.columns, weight.rows];
  const [x, w, y] = [X.values, weight.values, new Float32Array(X.rows * m)];
  const last = X.rows - 1;
  for (let a = 0; a <= last; a += 4) {
    const b = Math.min(a + 1, last);
    const c = Math.min(a + 2, last);
    const d = Math.min(a + 3, last);
    for (let j = 0; j < m; j++) {
      let sumA = bias[j], sumB = sumA, sumC = sumA, sumD = sumA;
      for (let k = 0, wk = j * n, ak = a * n, bk = b * n, ck = c * n, dk = d * n; k < n; k++) {
        const factor = w[wk + k];
        sumA += x[ak + k] * factor;
        sumB += x[bk + k] * factor;
        sumC += x[ck + k] * factor;
        sumD += x[dk + k] * factor;
      }
      y[a * m + j] = sumA;
      y[b * m + j] = sumB;
      y[c * m + j] = sumC;
      y[d * m + j] = sumD;
    }
  }
  return new Matrix(X.rows, m, y);
}

// W v + b, for one vector.
const linearOf = (vector, layer) => linear(Matrix.of([vector]), layer).values;

// A new matrix, with `change(value, column, row)` in each place.
function mapped(X, change) {
  const Y = new Matrix(X.rows, X.columns);
  for (let i = 0, at = 0; i < X.rows; i++) {
    for (let j = 0; j < X.columns; j++, at++) Y.values[at] = change(X.values[at], j, i);
  }
  return Y;
}

function relu(X) {
  const values = X.values.slice();
  for (let at = 0; at < values.length; at++) values[at] = (values[at] + Math.abs(values[at])) / 2;
  return new Matrix(X.rows, X.columns, values);
}

// The column of each row's greatest value.
function argmax({ rows, columns, values }) {
  const best = new Int32Array(rows);
  for (let i = 0; i < rows; i++) {
    for (let j = 1; j < columns; j++) if (values[i * columns + j] > values[i * columns + best[i]]) best[i] = j;
  }
  return best;
}

function softmax(X) {
  const [best, { rows, columns }, values] = [argmax(X), X, new Float32Array(X.values.length)];
  for (let i = 0; i < rows; i++) {
    const start = i * columns;
    const top = X.values[start + best[i]];
    let sum = 0;
    for (let at = start; at < start + columns; at++) sum += values[at] = Math.exp(X.values[at] - top);
    for (let at = start; at < start + columns; at++) values[at] /= sum;
  }
  return new Matrix(rows, columns, values);
}

const ARRAYS = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array, float64: Float64Array };

// The reverse of `as_json` in figures/parts.py: NumPy's vectors become typed arrays, and its tables matrices.
function parseArrays(json) {
  return JSON.parse(json, (_, value) => {
    if (value?.base64 === undefined) return value;
    const text = atob(value.base64);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    const values = new ARRAYS[value.dtype](bytes.buffer);
    return value.shape.length === 2 ? new Matrix(...value.shape, values) : values;
  });
}
