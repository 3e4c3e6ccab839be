"""A ranking in plain words."""

from collections.abc import Sequence

from zsda_core.experiments.advice.contest import Contest
from zsda_core.experiments.advice.ranking import CONTENDING_GAP, Ranking
from zsda_core.registry import METHODS
from zsda_core.words import listing

FEW_SOURCES = 5


def findings(contest: Contest, ranking: Ranking) -> list[str]:
    """What to expect, whether adapting helps, and which methods are tied."""
    sentences = _expectation(contest, ranking), _adapting(ranking), _ties(ranking)
    return [sentence for sentence in sentences if sentence]


def warnings(contest: Contest, unlike: Sequence[str]) -> list[str]:
    """Reasons to doubt the ranking and the range."""
    found, n_sources = [], len(contest.split.sources)
    if contest.has_one_source:
        found.append(
            "One source is too few to tell how any method does at a new site. These scores are on "
            "rows held back from that source, and a new site may well score worse."
        )
    elif n_sources < FEW_SOURCES:
        found.append(
            f"{n_sources} sources are too few to tell methods apart with confidence. Take the "
            "ranking as a hint, and the range as rough."
        )
    if unlike:
        found.append(
            f"The target {listing(unlike)} is unlike any of the sources, so what held between them "
            "may not hold there. Label a few of its rows to check."
        )
    return found


def _label(method: str) -> str:
    return METHODS[method].label


def _expectation(contest: Contest, ranking: Ranking) -> str:
    chosen, metric = ranking.chosen, ranking.metric
    use = f"Best choice: {_label(chosen[0])}."
    if len(chosen) > 1:
        use = f"Best choice: the average of {len(chosen)} methods."
    if ranking.simplest == "constant":
        use = "No method is clearly better than a constant, which ignores the features."
    if contest.has_one_source:
        return use
    low, high = map(metric.text, ranking.expected)
    return f"{use} At four new sites in five, expect {_a(metric.label)} between {low} and {high}."


def _a(noun: str) -> str:
    """With its article. An abbreviation is read by the letter: an RMSE."""
    vowel_sounds = "aeiouAEFHILMNORSX"
    return f"an {noun}" if noun[0] in vowel_sounds else f"a {noun}"


def _adapting(ranking: Ranking) -> str | None:
    adapting = [name for name in ranking.order if METHODS[name].adapts]
    plain = [name for name in ranking.order if not METHODS[name].adapts]
    if not (adapting and plain):
        return None
    adapted, unadapted = (
        f"{ranking.metric.text(ranking.score(name))} ({_label(name)})"
        for name in (adapting[0], plain[0])
    )
    scores = f"held-out sources score {adapted} with it, and {unadapted} without"
    if not METHODS[ranking.simplest].adapts:
        return f"Adapting does not help here by any clear margin: {scores}."
    if ranking.is_clearly_behind(plain[0], adapting[0]):
        return f"Adapting helps here: {scores}."
    return f"Adapting may help here, though the gap could be chance: {scores}."


def _ties(ranking: Ranking) -> str | None:
    simplest, *others = map(_label, ranking.tied)
    is_average = len(ranking.chosen) > 1
    if not others:
        return f"{simplest} leads, {_why_an_average(ranking)}" if is_average else None
    tie = f"{simplest} is tied with: {', '.join(others)}."
    if is_average:
        return f"{tie} It is the simplest, {_why_an_average(ranking)}"
    return f"{tie} It is chosen as the simplest of them."


def _why_an_average(ranking: Ranking) -> str:
    unit = " points" if ranking.metric.higher_is_better else "%"
    return (
        "so prefer it if you need one model. But another may do better at a new site, so the "
        f"predictions average all that are within {100 * CONTENDING_GAP:g}{unit} of the best."
    )
