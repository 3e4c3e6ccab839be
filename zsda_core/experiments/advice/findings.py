"""A ranking in plain words."""

from zsda_core.experiments.advice.contest import Contest
from zsda_core.experiments.advice.ranking import (
    LABELS_MEAN,
    NEGLIGIBLE_GAP,
    Range,
    Ranking,
    is_clearly_behind,
)
from zsda_core.experiments.advice.standings import Standings
from zsda_core.registry import METHODS
from zsda_core.words import counted, listing

FEW_SOURCES = 5
_MOST_RECALLS = 4


def findings(standings: Standings, ranking: Ranking, expected: Range | None) -> list[str]:
    """What to use and expect, what helps, and how all that was judged."""
    contest = standings.contest
    sentences = (
        _choice(standings, ranking) + _expectation(contest, expected),
        _adapting(standings, ranking),
        _ties(standings, ranking),
        _labels(standings, ranking),
        _rarity(contest),
        _recalls(standings, ranking),
        _validation(contest),
    )
    return [sentence for sentence in sentences if sentence]


def warnings(contest: Contest) -> list[str]:
    """Reasons to doubt the ranking and the range."""
    found, folds, held_out = [], contest.folds, contest.held_out
    n_scored, metric = len(held_out.scored_domains), contest.metric.label
    if folds.kind == "rows":
        return [
            "One source is too few to tell how any method does at a new site. These scores are on "
            "rows held back from that source, and a new site may well score worse."
        ]
    if held_out.is_pooled:
        found.append(
            f"Most sources have one class only, and so no {metric} of their own. Each fold's "
            "sources were scored as one, which gives no range for a single site."
        )
    elif lacking := sorted(set(held_out.domains) - held_out.scored_domains):
        found.append(
            f"The scores leave out {listing(lacking)}: rows of one class have no {metric}."
        )
    if n_scored < FEW_SOURCES and not held_out.is_pooled:
        few = "1 held-out source is" if n_scored == 1 else f"{n_scored} held-out sources are"
        rest = "there is no range" if n_scored == 1 else "the range is rough"
        found.append(
            f"{few} too few to tell methods apart with confidence. The ranking is a hint, and "
            f"{rest}."
        )
    if folds.steps != folds.wanted:
        found.append(
            f"The target lies {folds.wanted[-1]} periods beyond the sources, which are too few to "
            f"test more than {folds.steps[-1]}. It may well score worse than they did."
        )
    return found


def _choice(standings: Standings, ranking: Ranking) -> str:
    labels = [standings.entries[name].label for name in ranking.chosen]
    choice = labels[0] if len(labels) == 1 else f"the average of {len(labels)} methods"
    plainest = ranking.simplest
    is_unbeaten = not any(ranking.is_clearly_behind(plainest, rival) for rival in ranking.order)
    has_rival = any(entry.method != "constant" for entry in standings.entries.values())
    if standings.entries[plainest].method == "constant" and is_unbeaten and has_rival:
        control = "the labels alone" if standings.entries[plainest].uses_labels else "a constant"
        return (
            f"No method is clearly better than {control}, with no feature at all. "
            f"Best choice: {choice}."
        )
    return f"Best choice: {choice}."


def _expectation(contest: Contest, expected: Range | None) -> str:
    if expected is None:
        return ""
    low, high = map(contest.metric.text, expected)
    where = "In four new periods in five" if contest.folds.steps else "At four new sites in five"
    return f" {where}, expect {_a(contest.metric.label)} between {low} and {high}."


def _a(noun: str) -> str:
    """With its article. An abbreviation is read by the letter: an RMSE."""
    vowel_sounds = "aeiouAEFHILMNORSX"
    return f"an {noun}" if noun[0] in vowel_sounds else f"a {noun}"


def _adapting(standings: Standings, ranking: Ranking) -> str | None:
    entries = standings.entries
    adapting = [name for name in ranking.order if METHODS[entries[name].method].adapts]
    plain = [name for name in ranking.order if name not in adapting]
    if not (adapting and plain):
        return None
    adapted, unadapted = (
        f"{ranking.metric.text(ranking.score(name))} ({entries[name].label})"
        for name in (adapting[0], plain[0])
    )
    scores = f"held-out sources score {adapted} with it, and {unadapted} without"
    if ranking.is_clearly_behind(plain[0], adapting[0]):
        return f"Adapting helps here: {scores}."
    if plain[0] in ranking.tied or ranking.gap(plain[0], adapting[0]) <= NEGLIGIBLE_GAP:
        return f"Adapting does not help here by any clear margin: {scores}."
    return f"Adapting may help here, though the gap could be chance: {scores}."


def _ties(standings: Standings, ranking: Ranking) -> str | None:
    simplest, *others = (standings.entries[name].label for name in ranking.tied)
    chosen = ", ".join(standings.entries[name].label for name in ranking.chosen)
    tie = f"{simplest} is tied with: {', '.join(others)}." if others else f"{simplest} leads."
    if ranking.chosen == [ranking.simplest]:
        return f"{tie} It is chosen as the simplest of them." if others else None
    if len(ranking.chosen) == 1:
        return f"{tie} It is the simplest, but not shown to be as good, so the leader is chosen."
    score = ranking.metric.text(ranking.metric.from_loss(ranking.losses_of(ranking.chosen).mean()))
    return (
        f"{tie} Another may do better at a new site, so the predictions are an average, which "
        f"scores {score} on held-out sources: {chosen}."
    )


def _labels(standings: Standings, ranking: Ranking) -> str | None:
    contest, metric, chosen = standings.contest, ranking.metric, ranking.chosen
    if not contest.n_labels:
        return None
    n_shown = counted(sum(map(len, contest.shown.values())), "label")
    if not any(standings.entries[name].uses_labels for name in chosen):
        return f"The target's {n_shown} went unused: as many made held-out sources score worse."
    given, without = standings.assess(chosen).losses, standings.assess_without_labels(chosen).losses
    scores = [f"{metric.text(metric.from_loss(each.mean()))}" for each in (given, without)]
    said = (
        f"The model uses {n_shown} of {listing(contest.shown)}, whose rows are not scored. "
        f"Given up to {contest.n_labels} each, held-out sources score {scores[0]}, against "
        f"{scores[1]} with none"
    )
    if LABELS_MEAN not in ranking.order or chosen == [LABELS_MEAN]:
        return f"{said}."
    said += f" and {metric.text(ranking.score(LABELS_MEAN))} from those labels alone"
    is_ahead = is_clearly_behind(metric, ranking.losses[LABELS_MEAN], given)
    return f"{said}." if is_ahead else f"{said}, which it does not clearly beat."


def _rarity(contest: Contest) -> str | None:
    if contest.rare.empty:
        return None
    rare = f"Class {contest.rare.index[0]} is rare ({contest.rare.iloc[0]:.1%} of source rows)"
    if "metric" not in contest.options:
        return f"{rare}, so methods are ranked by balanced accuracy, and not by accuracy."
    if contest.metric.name == "accuracy":
        return f"{rare}, so a model can miss all of it and still have a high accuracy."
    return None


def _recalls(standings: Standings, ranking: Ranking) -> str | None:
    assessed = standings.assess(ranking.chosen)
    recalls, thresholds = assessed.recalls, assessed.calibration.thresholds
    if recalls is None or thresholds is None:
        return None
    if len(recalls) > _MOST_RECALLS:
        lowest = recalls.nsmallest(1)
        return (
            f"In held-out sources, it finds {lowest.iloc[0]:.0%} of class {lowest.index[0]}, and "
            "no less of any other."
        )
    each = ", ".join(f"{share:.0%} of class {name}" for name, share in recalls.items())
    said = f"In held-out sources, it finds {each}."
    if len(thresholds) == len(recalls) == 2:
        said += f" It predicts {recalls.index[1]} above a probability of {thresholds[1]:.2g}."
    return said


def _validation(contest: Contest) -> str:
    folds = contest.folds
    if folds.steps:
        first, last = folds.steps[0], folds.steps[-1]
        far = counted(last, "period") if first == last else f"{first} to {last} periods"
        which, way = ("earlier", "ahead") if folds.kind == "forward" else ("later", "back")
        return (
            f"Validated {folds.kind} in time: each fold learns from {which} periods only, and "
            f"predicts {far} {way}."
        )
    if folds.kind == "rows":
        kept = "rows" if contest.split.data.groups is None else "whole groups"
        return f"Validated by holding out {kept} of the one source."
    if folds.kind == "between":
        return "Validated by holding out whole periods, since the target lies among the sources."
    return "Validated by holding out whole sources, in no order of time."
