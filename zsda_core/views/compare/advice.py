"""The advice as parts: which method to use for the held-out domains, and how sure that is."""

from collections.abc import Iterator

import pandas as pd

from zsda_core.experiments.advice.advise import Advice, Progress, iter_advice
from zsda_core.experiments.advice.ranking import LABELS_MEAN
from zsda_core.experiments.split import Split
from zsda_core.figures.advice import AVERAGE, method_scores
from zsda_core.figures.parts import Chart, Finding, Fold, Notice, Part, Table, Text
from zsda_core.registry import METHODS
from zsda_core.views.cache import outcomes_on
from zsda_core.views.compare.settings import ADVICE, CompareSettings, Question
from zsda_core.views.lessons.exhibit import Exhibit, Facts
from zsda_core.views.link import Link
from zsda_core.views.phrases import interval_remark, listed, method_label, plain
from zsda_core.views.running import Runner, directs_workers
from zsda_core.views.split_choice import SplitChoice
from zsda_core.words import percent, time_left

# A lesson ranks only this many of the simplest methods, which need no network.
_QUICK_METHODS = 5


@directs_workers
def progress_of(split: Split, question: Question, most: int | None) -> Iterator[Progress]:
    yield from iter_advice(question.contest(split), outcomes_on(split.data), most)


def invitation(split: Split) -> list[Part]:
    aim = f"predicts {listed(split.targets)} with" if split.targets else "refits"
    return [
        Finding("Will it work at a new site, and with which method?"),
        Text(
            f"This holds out the sources ({listed(split.sources)}) in turn, ranks the methods on "
            f"them, and {aim} the best. Held-out labels are not needed, and never choose."
        ),
    ]


def headline(progress: Progress, is_done: bool) -> Finding:
    if is_done and progress.advice:
        return Finding(plain(progress.advice.findings[0]))
    if progress.done == progress.total:
        return Finding("Fitting the choice on all the sources.")
    left = "" if progress.seconds_left is None else f", with {time_left(progress.seconds_left)}"
    return Finding(
        f"So far, {progress.done} of {progress.total} methods{left}. The cheap ones come first."
    )


def ranking(advice: Advice) -> Chart:
    rows = advice.ranking
    if len(advice.chosen) > 1:
        own = {"method": AVERAGE, "label": "Average of the chosen", "score": advice.score}
        own |= advice.interval._asdict() | {"adapts": False}
        rows = pd.concat([pd.DataFrame([own]), rows], ignore_index=True)
    bars = method_scores(advice.metric, rows, advice.chosen).to_json()
    view = f"{advice.metric.name} {len(rows)}"
    return Chart(bars, "ranking", "Each method's score", 400, view=view)


def verdict(advice: Advice) -> list[Part]:
    return [*reasons(advice), *doubts(advice), *outcome(advice)]


def reasons(advice: Advice) -> list[Part]:
    return [Text("\n".join(f"- {plain(line)}" for line in advice.findings[1:]))]


def doubts(advice: Advice) -> list[Part]:
    return [Notice("\n\n".join(map(plain, advice.warnings)), warns=True)] if advice.warnings else []


def outcome(advice: Advice) -> list[Part]:
    """The target's own score, if it has labels to spare, and each class's recall."""
    parts: list[Part] = []
    found, metric = advice.evaluation, advice.metric
    if found and (score := found.score_by(metric.name)) is not None:
        sentence = (
            f"On labels of {listed(advice.split.targets)} that it never saw, its {metric.label} is "
            f"**{metric.text(score)}**."
        )
        parts.append(Text(sentence + interval_remark(found, metric)))
    if (recalls := advice.recall_table) is not None:
        parts.append(Fold("Each class's recall", [Table(recalls.map(percent))]))
    return parts


def assumptions(ranked: list[str], aside: dict[str, str]) -> Fold:
    """What each ranked method assumes, and why each of the others is not ranked."""
    remarks = {name: METHODS[name].assumes for name in ranked if name != LABELS_MEAN}
    remarks |= {name: f"Not ranked. {why}" for name, why in aside.items()}
    lines = [f"- **{plain(method_label(name))}.** {plain(text)}" for name, text in remarks.items()]
    return Fold("What each method assumes", [Text("\n".join(lines))])


def ranking_exhibit(link: Link, run: Runner) -> Exhibit:
    """Each method's score on held-out sources, and the range to expect of the chosen one."""
    chosen = SplitChoice.read(link)
    question = Question.read(link, chosen.split)
    settings = CompareSettings(ADVICE, chosen=chosen, question=question, simplest=_QUICK_METHODS)
    request = chosen.split, question, _QUICK_METHODS
    advice = run("advice", "Ranking the methods", progress_of, *request, training=True).advice
    assert advice is not None
    facts: Facts = {"sources": len(chosen.split.sources)}
    for row in advice.ranking.itertuples():
        facts[f"score_{row.method.replace('-', '_')}"] = row.score
    if advice.expected:
        facts |= advice.expected._asdict()
    return Exhibit(settings, facts, lambda: [ranking(advice)])
