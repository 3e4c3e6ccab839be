// A trained model, evaluated in the browser: Eqs. 1, 3, 4 and 7 of Kumagai and Iwata (2018).
// figures/weights.py exports the weights, and latent/model.py is the reference.
//
//   const model = loadModel(weights);
//   const rows = model.read(X);                        // once, since it does not depend on z
//   model.at(rows, z);                                 // Eq. 1
//   model.predict(rows, model.posterior(X));           // Eqs. 3, 4 and 7

// A network is a list of these steps. Only `film` reads z.
const STEPS = {
  standardise: (X, { mean, scale }) => mapped(X, (x, j) => (x - mean[j]) / scale[j]),
  unitRows(X) {
    const lengths = X.toList().map((row) => Math.hypot(...row) || 1);
    return mapped(X, (x, _, i) => x / lengths[i]);
  },
  dense: linear,
  relu,
  film(X, layer, z) {
    const gainsThenShifts = linearOf(z, layer);
    return mapped(X, (x, j) => x * (1 + gainsThenShifts[j]) + gainsThenShifts[X.columns + j]);
  },
};

const through = (steps, X, z) => steps.reduce((units, step) => STEPS[step.kind](units, step, z), X);

// What all models share: features h(x), under a last layer.
class Model {
  constructor(weights) {
    Object.assign(this, weights);
  }

  // Raw rows through as much of h as does not read z. Python's `stored_rows` gives the same.
  read(X) {
    return through(this.hBeforeZ, X);
  }

  // Eq. 1: f_c(x, z) = h(x) · g_c(z), for each class c.
  outputs(rows, z) {
    return linear(through(this.hAfterZ, rows, z), this.lastLayer(z));
  }

  // p(y | x, z): a row of class probabilities for each row, or the mean target in its own unit.
  at(rows, z) {
    const f = this.outputs(rows, z);
    if (!this.target) return softmax(f);
    return new Matrix(f.rows, 1, Float64Array.from(f.values, (y) => y * this.target.scale + this.target.centre));
  }

  // From what `at` or `predict` gave: the number of each row's likeliest class, or its target.
  decide(expected) {
    return this.target ? expected.values : argmax(expected);
  }

  // `decide(at(rows, z))`, without the cost of probabilities.
  answers(rows, z) {
    return this.decide(this.target ? this.at(rows, z) : this.outputs(rows, z));
  }

  // Eq. 7: p(y | x) ≈ the mean of p(y | x, z) over the L draws z = μ + ε σ.
  predict(rows, { mean, std }) {
    const draws = this.noise.toList().map((epsilon) => epsilon.map((e, k) => mean[k] + e * std[k]));
    const [total, ...others] = draws.map((z) => this.at(rows, z));
    for (let at = 0; at < total.values.length; at++) {
      for (const other of others) total.values[at] += other.values[at];
      total.values[at] /= draws.length;
    }
    return total;
  }
}

// The paper's model, with FiLM or without.
class LatentModel extends Model {
  // g(z): the weights of the last layer.
  lastLayer(z) {
    const weights = linearOf(z, this.g).map(Math.tanh);
    const C = this.nOutputs;
    return { weight: new Matrix(C, weights.length / C, weights), bias: new Float32Array(C) };
  }

  // Eqs. 3 and 4: q(z | X) = N(μ(X), σ²(X)), where μ and ln σ² are ρ(mean of η(x) over X).
  posterior(X) {
    const both = Array.from(linearOf(through(this.eta, X).meanRow(), this.rho));
    const [K, [low, high]] = [both.length / 2, this.logVarianceRange];
    const std = both.slice(K).map((logVariance) => Math.exp(Math.min(Math.max(logVariance, low), high) / 2));
    return { mean: both.slice(0, K), std };
  }
}

// The mixed model: f₀ + Σ_k z_k f_k, where each f is a linear layer on h.
class MixedModel extends Model {
  lastLayer(z) {
    const { output, departure } = this;
    const sum = (shared, departures) =>
      shared.map((value, at) => z.reduce((total, zk, k) => total + zk * departures[k * shared.length + at], value));
    const weights = sum(output.weight.values, departure.weight.values);
    return { weight: new Matrix(this.nOutputs, output.weight.columns, weights), bias: sum(output.bias, departure.bias) };
  }
}

// The baseline, which has no z.
class PooledModel extends Model {
  lastLayer() {
    return this.output;
  }

  predict(rows) {
    return this.at(rows);
  }
}

const MODELS = { latent: LatentModel, mixed: MixedModel, pooled: PooledModel };
const loadModel = (weights) => new MODELS[weights.kind](weights);

// The accuracy of class numbers, or the RMSE of targets, over the rows whose truth is not NaN.
function score(truth, answers, isRegression = false) {
  let [total, count] = [0, 0];
  for (let i = 0; i < truth.length; i++) {
    if (Number.isNaN(truth[i])) continue;
    total += isRegression ? (truth[i] - answers[i]) ** 2 : truth[i] === answers[i];
    count += 1;
  }
  return isRegression ? Math.sqrt(total / count) : total / count;
}
