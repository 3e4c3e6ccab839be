"""Which method to use for the held-out domains, and its predictions."""

from collections.abc import Iterator

import streamlit as st
from cachetools import LRUCache

from pages.parts.common import controls, live, takeaway
from pages.parts.common.text import finding
from pages.parts.runtime import jobs
from pages.parts.runtime.lanes import TRAINING, Job
from pages.parts.runtime.work import Work
from zsda_core.experiments.advice.advise import Advice, Progress, iter_advice
from zsda_core.experiments.scripts import script_for
from zsda_core.experiments.split import Split
from zsda_core.experiments.workers import Outcome
from zsda_core.figures.advice import method_scores
from zsda_core.metrics import score_text
from zsda_core.registry import METHODS
from zsda_core.views.phrases import interval_text, listed, plain
from zsda_core.words import score_name

RANKING_LABEL = "Each method's score"
_ALL = "all"

# Each scored fold, by its trial's key, so that stopping and going on loses none.
_SCORED: LRUCache[str, Outcome] = LRUCache(1000)


def progress_of(split: Split, most: int | None) -> Iterator[Progress]:
    yield from iter_advice(split, _SCORED, most)


def show(split: Split) -> None:
    # The work holds how many methods compete: all, or as many as had finished when it was stopped.
    asked = Work.on("advice", split)
    most = asked.read(
        None, lambda texts: None if texts == [_ALL] else controls.within(1, 999)(texts)
    )

    def start() -> None:
        asked.write([_ALL])
        jobs.resume("advice")

    def stop(job: Job[Progress]) -> None:
        asked.write([str(job.latest.done)] if job.latest and job.latest.advice else [])

    if not asked.texts:
        target = f"predicts {listed(split.targets)}" if split.targets else "refits it"
        finding("Will it work at a new site, and with which method?")
        st.markdown(
            f"This holds out the sources ({listed(split.sources)}) in turn, ranks the methods on "
            f"them, and {target} with the best. Held-out labels are not needed, and never choose."
        )
        st.button("Advise me", type="primary", on_click=start)
        return
    progress, done = jobs.run(
        "advice", "Ranking the methods", progress_of, split, most, lane=TRAINING, on_stop=stop
    )
    if progress is None or progress.advice is None:
        return
    advice = progress.advice
    if done:
        finding(plain(advice.findings[0]))
    else:
        finding(f"So far, {progress.done} of {progress.total} methods. The cheap ones come first.")
    left, right = st.columns([11, 9])
    with left:
        ranking = method_scores(split.data.task, advice.ranking, advice.chosen)
        live.chart(ranking, "ranking", RANKING_LABEL, 400, str(progress.done))
    with right:
        if done:
            _show_verdict(advice)
        if done and most:
            st.button(f"Stopped after {most} methods: try them all", on_click=start)
    with st.expander("What each method assumes"):
        ranked = {name: METHODS[name].assumes for name in advice.ranking["method"]}
        list_methods(ranked | {name: f"Not ranked. {why}" for name, why in advice.aside.items()})


def _show_verdict(advice: Advice) -> None:
    split, found, task = advice.split, advice.evaluation, advice.split.data.task
    st.markdown("\n".join(f"- {plain(sentence)}" for sentence in advice.findings[1:]))
    for warning in advice.warnings:
        st.warning(plain(warning))
    if found and split.scored:
        st.markdown(
            f"On the labels of {listed(split.targets)}, which chose nothing, its "
            f"{score_name(task)} is **{score_text(task, found.score)}**."
            + interval_text(task, found.interval, found.auroc)
        )
    tables: takeaway.Tables = {"ranking": lambda: advice.ranking}
    if (predictions := advice.predictions) is not None:
        tables = takeaway.of_rows(split.data, {"predictions": lambda: predictions}) | tables
    script = script_for(*advice.trials)
    takeaway.panel("advice", tables, advice.model, script, show_script=False)


def list_methods(remarks: dict[str, str]) -> None:
    """A line for each method's name and its remark."""
    lines = (f"- **{plain(METHODS[name].label)}.** {plain(text)}" for name, text in remarks.items())
    st.markdown("\n".join(lines))
