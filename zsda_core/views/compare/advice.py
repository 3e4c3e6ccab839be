"""The advice as parts: which method to use for the held-out domains, and how sure that is."""

from collections.abc import Iterator

from cachetools import LRUCache

from zsda_core.experiments.advice.advise import Advice, Progress, iter_advice
from zsda_core.experiments.outcomes import Outcome
from zsda_core.experiments.split import Split
from zsda_core.figures.advice import method_scores
from zsda_core.figures.parts import Chart, Finding, Fold, Notice, Part, Text
from zsda_core.registry import METHODS
from zsda_core.views.cache import BUDGET, weigh
from zsda_core.views.compare.settings import ADVICE, CompareSettings
from zsda_core.views.lessons.exhibit import Exhibit, Facts
from zsda_core.views.link import Link
from zsda_core.views.phrases import interval_remark, listed, method_label, plain
from zsda_core.views.running import Runner
from zsda_core.views.split_choice import SplitChoice

# A lesson ranks only this many of the simplest methods, which need no network.
_QUICK_METHODS = 5

# Each scored fold, by its trial's key, so that stopping and going on loses none.
_SCORED: LRUCache[str, Outcome] = LRUCache(BUDGET // 4, getsizeof=weigh)


def progress_of(split: Split, most: int | None) -> Iterator[Progress]:
    yield from iter_advice(split, _SCORED, most)


def invitation(split: Split) -> list[Part]:
    target = f"predicts {listed(split.targets)}" if split.targets else "refits it"
    return [
        Finding("Will it work at a new site, and with which method?"),
        Text(
            f"This holds out the sources ({listed(split.sources)}) in turn, ranks the methods on "
            f"them, and {target} with the best. Held-out labels are not needed, and never choose."
        ),
    ]


def headline(progress: Progress, is_done: bool) -> Finding:
    if is_done and progress.advice:
        return Finding(plain(progress.advice.findings[0]))
    return Finding(
        f"So far, {progress.done} of {progress.total} methods. The cheap ones come first."
    )


def ranking(advice: Advice) -> Chart:
    bars = method_scores(advice.metric, advice.ranking, advice.chosen).to_json()
    return Chart(bars, "ranking", "Each method's score", 400, view=str(len(advice.ranking)))


def verdict(advice: Advice) -> list[Part]:
    parts: list[Part] = [Text("\n".join(f"- {plain(line)}" for line in advice.findings[1:]))]
    parts += [Notice(plain(warning), warns=True) for warning in advice.warnings]
    split, found = advice.split, advice.evaluation
    if found and split.scored:
        metric = found.metric
        sentence = (
            f"On the labels of {listed(split.targets)}, which chose nothing, its {metric.label} is "
            f"**{metric.text(found.score)}**."
        )
        parts.append(Text(sentence + interval_remark(found)))
    return parts


def assumptions(ranked: list[str], aside: dict[str, str]) -> Fold:
    """What each ranked method assumes, and why each of the others is not ranked."""
    remarks = {name: METHODS[name].assumes for name in ranked}
    remarks |= {name: f"Not ranked. {why}" for name, why in aside.items()}
    lines = [f"- **{plain(method_label(name))}.** {plain(text)}" for name, text in remarks.items()]
    return Fold("What each method assumes", [Text("\n".join(lines))])


def ranking_exhibit(link: Link, run: Runner) -> Exhibit:
    """Each method's score on held-out sources, and the range to expect of the chosen one."""
    chosen = SplitChoice.read(link)
    settings = CompareSettings(ADVICE, chosen=chosen, simplest=_QUICK_METHODS)
    doing = "Ranking the methods"
    advice = run("advice", doing, progress_of, chosen.split, _QUICK_METHODS, training=True).advice
    assert advice is not None
    facts: Facts = {"sources": len(chosen.split.sources)}
    for row in advice.ranking.itertuples():
        facts[f"score_{row.method.replace('-', '_')}"] = row.score
    if advice.expected:
        facts |= advice.expected._asdict()
    return Exhibit(settings, facts, lambda: [ranking(advice)])
