"""What explains a map: how well z predicts each attribute of a domain that is left out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from zsda_core.visible import visible
from zsda_core.words import listing

# How often any of a table of meaningless attributes may be called an explanation.
FALSE_ALARMS = 0.025
# With fewer domains than the first, nothing is scored. Under the second, a "no" means little.
LEAST_DOMAINS, FEW_DOMAINS = 4, 10
# The rival does as well if its share of the way to perfect is within this of z's.
_TIE = 0.05
_LEAST_SHUFFLES, _SHUFFLES_AT_ONCE = 1000, 250
_MOST_VOTERS = 5

EXPLAINS, CHANCE, TOO_FEW, NO_PATTERN = "explains", "chance", "too few", "no pattern"

# Takes values of shape (n_trials, n_domains), and gives each trial's leave-one-out score.
Scorer = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Explanation:
    """One attribute. Its scores are R² for a number, and accuracy for a category.

    Attributes
    ----------
    domains : how many have a value.
    verdict : "explains", "chance", "too few", or "no pattern" if all are equal or all differ.
    score, rival : from z, and from as many principal components of the domains' column means.
    chance : the mean score when the values are shuffled among the domains.
    p_value : the share of shuffles that score as well.
    """

    name: str
    kind: str
    domains: int
    verdict: str
    score: float | None = None
    rival: float | None = None
    chance: float | None = None
    p_value: float | None = None

    def share_of(self, score: float | None) -> float | None:
        """Of the way from chance to perfect. For R², it starts no lower than the mean's, 0."""
        if score is None or self.chance is None:
            return None
        start = max(self.chance, 0.0)
        return (score - start) / (1 - start)

    @property
    def share(self) -> float | None:
        return self.share_of(self.score)

    @property
    def rival_does_as_well(self) -> bool:
        ours, theirs = self.share, self.share_of(self.rival)
        return ours is not None and theirs is not None and theirs >= ours - _TIE

    @property
    def measure(self) -> str:
        return "R²" if self.kind == "number" else "accuracy"

    def text(self, score: float | None) -> str:
        if score is None:
            return "–"
        return f"{score:.2f}" if self.kind == "number" else f"{score:.0%}"


def is_number(values: pd.Series) -> bool:
    return bool(pd.api.types.is_any_real_numeric_dtype(values))


def known_values(values: pd.Series) -> pd.Series:
    """Those that are neither gaps nor infinite, with numbers as numbers."""
    known = values.dropna().infer_objects()
    return known[np.isfinite(known)] if is_number(known) else known


def rank(
    vectors: pd.DataFrame, attributes: Mapping[str, pd.Series], column_means: pd.DataFrame | None
) -> list[Explanation]:
    """The attributes, best explained first. All three tables are indexed by domain."""
    rival = None
    if column_means is not None:
        rival = pd.DataFrame(_components(column_means.to_numpy(), vectors.shape[1]), vectors.index)
    level = FALSE_ALARMS / max(len(attributes), 1)  # Bonferroni: each attribute is another try
    found = [
        _explain(
            name, known_values(values[values.index.isin(vectors.index)]), vectors, rival, level
        )
        for name, values in attributes.items()
    ]
    return sorted(found, key=lambda each: np.inf if each.share is None else -each.share)


def _explain(
    name: str, values: pd.Series, vectors: pd.DataFrame, rival: pd.DataFrame | None, level: float
) -> Explanation:
    kind, count = "number" if is_number(values) else "category", len(values)
    if count < LEAST_DOMAINS:
        return Explanation(name, kind, count, TOO_FEW)
    if values.nunique() == 1 or (kind == "category" and values.nunique() == count):
        return Explanation(name, kind, count, NO_PATTERN)
    values = values.sort_index()  # so that the shuffles do not depend on the table's order
    if kind == "number":
        scorer_for, truth, constant_guess = _line_scorer, values.to_numpy(float), 0.0
    else:
        scorer_for, truth = _vote_scorer, pd.factorize(values)[0]
        constant_guess = np.bincount(truth).max() / count

    scorer = scorer_for(vectors.loc[values.index].to_numpy(), truth)
    score = float(scorer(truth[None])[0])
    chance, p_value = _shuffle(scorer, truth, score, level)
    verdict = TOO_FEW if count < FEW_DOMAINS else CHANCE
    if p_value <= level and score > constant_guess:
        verdict = EXPLAINS
    theirs = None
    if rival is not None:
        theirs = float(scorer_for(rival.loc[values.index].to_numpy(), truth)(truth[None])[0])
    return Explanation(name, kind, count, verdict, score, theirs, chance, p_value)


def _shuffle(scorer: Scorer, truth: np.ndarray, score: float, level: float) -> tuple[float, float]:
    """The shuffles' mean score and the p-value, from enough to compare that with ``level``."""
    rng, scores = np.random.default_rng(0), np.empty(0)
    while True:
        shuffled = rng.permuted(np.tile(truth, (_SHUFFLES_AT_ONCE, 1)), axis=1)
        scores = np.concatenate([scores, scorer(shuffled)])
        as_good = int(np.sum(scores >= score - 1e-9))
        is_settled = as_good >= 10 or len(scores) >= 5 / level
        if is_settled and len(scores) >= _LEAST_SHUFFLES:
            return float(scores.mean()), (as_good + 1) / (len(scores) + 1)


def _components(points: np.ndarray, most: int) -> np.ndarray:
    """The leading principal components, without those that hold only rounding errors."""
    if not np.ptp(points, axis=0).any():
        return np.zeros((len(points), 1))
    pca = PCA(min(most, *points.shape), random_state=0)
    components = pca.fit_transform(points)
    return np.asarray(components[:, pca.explained_variance_ratio_ > 1e-10])


def _line_scorer(points: np.ndarray, truth: np.ndarray) -> Scorer:
    """R² of least squares. A left-out residual is the fitted one over 1 − its leverage."""
    # Few domains cannot support a slope for each of many coordinates.
    slopes = _components(points, (len(points) - 2) // 2)
    columns = np.column_stack([np.ones(len(points)), slopes[:, slopes.any(axis=0)]])
    basis = np.linalg.qr(columns).Q
    room = np.maximum(1 - np.sum(basis**2, axis=1), 1e-6)

    def r_squared(values: np.ndarray) -> np.ndarray:
        residuals = (values - values @ basis @ basis.T) / room
        return np.asarray(1 - np.mean(residuals**2, axis=1) / truth.var())

    return r_squared


def _vote_scorer(points: np.ndarray, truth: np.ndarray) -> Scorer:
    """The accuracy of a vote among the nearest other domains. In a tie, the nearer one wins."""
    others_in_a_category = int(np.median(np.bincount(truth))) - 1
    n_voters = int(np.clip(others_in_a_category, 1, _MOST_VOTERS))
    voters = NearestNeighbors(n_neighbors=n_voters).fit(points).kneighbors(return_distance=False)

    def accuracy(values: np.ndarray) -> np.ndarray:
        votes = values.astype(np.int32).T[voters.T]  # of shape (n_voters, n_domains, n_trials)
        support = np.array([(votes == vote).sum(axis=0, dtype=np.int8) for vote in votes])
        winners = np.take_along_axis(votes, support.argmax(axis=0)[None], axis=0)[0]
        return np.asarray(np.mean(values == winners.T, axis=1))

    return accuracy


def table_of(ranking: list[Explanation]) -> pd.DataFrame:
    """The scores as text."""
    return pd.DataFrame(
        {
            "attribute": visible(each.name),
            "measure": each.measure,
            "from z": each.text(each.score),
            "chance": each.text(each.chance),
            "plain rival": each.text(each.rival),
            "domains": each.domains,
            "verdict": each.verdict,
        }
        for each in ranking
    )


def sentences(ranking: list[Explanation], most: int = 3) -> list[str]:
    """The ranking in plain words."""

    def names(verdict: str) -> str:
        return listing(each.name for each in ranking if each.verdict == verdict)

    explaining = [each for each in ranking if each.verdict == EXPLAINS]
    found = [_finding(each) for each in explaining[:most]]
    if explaining[most:]:
        found.append(f"It also follows {listing(each.name for each in explaining[most:])}.")
    if names(CHANCE):
        found.append(f"Not clearly above chance: {names(CHANCE)}.")
    if names(TOO_FEW):
        found.append(f"Too few domains to tell: {names(TOO_FEW)}.")
    if names(NO_PATTERN):
        found.append(f"The same for all domains, or a name for each: {names(NO_PATTERN)}.")
    return found


def _finding(each: Explanation) -> str:
    finding = (
        f"The map follows {each.name}: z predicts it for a left-out domain with an {each.measure} "
        f"of {each.text(each.score)}, where chance gives {each.text(each.chance)}."
    )
    if each.rival is None:
        return finding
    if each.rival_does_as_well:
        return (
            f"{finding} The plain rival, from the column means alone, does at least as "
            f"well ({each.text(each.rival)}), so seeing this takes no network."
        )
    return f"{finding} The plain rival, from the column means alone, gets {each.text(each.rival)}."
