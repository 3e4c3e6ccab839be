"""Compare: advice and any methods on the current data, and the stored results."""

from functools import partial

import streamlit as st

from pages.parts.common import saved_model, split_picker, takeaway, widgets
from pages.parts.common.drawing import draw
from pages.parts.common.ending import halt
from pages.parts.runtime import jobs, state
from pages.parts.runtime.lanes import Job
from pages.parts.runtime.work import Work
from zsda_core.experiments.advice.advise import Advice, Progress
from zsda_core.experiments.scripts import advice_script
from zsda_core.experiments.split import Split
from zsda_core.metrics import METRICS
from zsda_core.reproduce import table_text
from zsda_core.reproduce.catalogue import TITLES
from zsda_core.reproduce.result_tables import Table
from zsda_core.views.compare import advice, tables
from zsda_core.views.compare.settings import (
    OWN,
    SAVED,
    CompareSettings,
    Comparison,
    Question,
    stored_tables,
)
from zsda_core.views.link import within
from zsda_core.views.phrases import method_label
from zsda_core.views.report import report_html

ALL = "all"


def show_numbers(table: Table) -> None:
    with st.expander("The numbers"):
        draw(tables.numbers(table))
        if table.command:
            st.code(table.command, language="bash", wrap_lines=True)
        takeaway.panel(tables.file_name(table), {"table": lambda: table_text.flat_frame([table])})


def show_stored(table: Table) -> None:
    left, right = st.columns(2)
    with left:
        widgets.choice("Experiment", "experiment", format_func=TITLES.get)
    with right:
        widgets.choice("Data", "table", format_func=lambda name: stored_tables()[name].title)
    draw(tables.stored(table))
    show_numbers(table)


def show_comparison(split: Split, comparison: Comparison) -> None:
    methods_place, trials_place, epochs_place = st.columns([4, 1, 1])
    with methods_place:
        widgets.choices("Methods", "methods", format_func=method_label)
    with trials_place:
        widgets.choice("Trials", "trials", help="One seed each.")
    with epochs_place:
        widgets.choice("Epochs", "length")
    methods = list(comparison.methods)
    if not methods:
        halt("Choose at least one method.")

    request = split, methods, comparison.trials, comparison.length
    asked = Work.on("comparisons", *request)
    if st.button("Run", type="primary"):
        asked.write(["run"])
        jobs.resume("compare")
    draw([tables.protocol(split), advice.assumptions(methods, aside={})])
    if not asked.texts:
        return
    so_far, done = jobs.run("compare", "Comparing", tables.comparing, *request, training=True)
    if so_far is None:
        return
    st.caption(f"{'Done' if done else 'So far'}: {so_far.done} of {so_far.total} fits.")
    for table in so_far.tables:
        draw(tables.compared(table))
        show_numbers(table)


def ask_question() -> None:
    with st.container(horizontal=True):
        widgets.choice("Rank by", "metric", format_func=lambda name: METRICS[name].label, width=200)
        widgets.choice(
            "Domains follow in time",
            "ordered",
            format_func=lambda option: "if named as times" if option == "auto" else option,
            help="Then each fold learns from earlier domains, and predicts later ones.",
            width=200,
        )
        widgets.choice(
            "Held-out labels to use",
            "labels",
            format_func=lambda option: "if half or more are blank" if option == "auto" else option,
            help="From each held-out domain. They fit the final model, and are never scored.",
            width=240,
        )


def show_advice(split: Split, question: Question, simplest: int | None) -> None:
    # The work holds how many methods compete: all, or as many as had finished when it was stopped.
    asked = Work.on("advice", split)
    most = simplest or asked.read(None, lambda to: None if to == [ALL] else within(1, 999)(to))

    def start() -> None:
        state.forget(["simplest"])
        asked.write([ALL])
        jobs.resume("advice")

    def stop(job: Job[Progress]) -> None:
        state.forget(["simplest"])
        asked.write([str(job.latest.done)] if job.latest and job.latest.advice else [])

    ask_question()
    if not (simplest or asked.texts):
        draw(advice.invitation(split))
        st.button("Advise me", type="primary", on_click=start)
        return
    doing = "Ranking the methods"
    progress, done = jobs.run(
        "advice", doing, advice.progress_of, split, question, most, training=True, on_stop=stop
    )
    if progress is None:
        return
    draw([advice.headline(progress, done)])
    if (found := progress.advice) is None:
        return
    left, right = st.columns([11, 9])
    with left:
        draw([advice.ranking(found)])
    with right:
        if done:
            draw(advice.verdict(found))
        if done and most:
            st.button(f"Stopped after {most} methods: try them all", on_click=start)
    if done:
        offer_files(found)
    draw([advice.assumptions(found.ranking["method"].tolist(), found.aside)])


def offer_files(found: Advice) -> None:
    files: takeaway.Tables = {"ranking": lambda: found.ranking}
    if (predictions := found.predictions) is not None:
        files = takeaway.of_rows(found.split.data, {"predictions": lambda: predictions}) | files
    script, report = advice_script(found), partial(report_html, found)
    takeaway.panel("advice", files, found.model, script, show_script=False, report=report)


st.title("Compare")
try:
    settings = split_picker.settings(CompareSettings.read)
finally:  # the other tabs stay in reach if the data do not suit this one
    place = widgets.tabs("view")
with place:
    if settings.view == SAVED:
        saved_model.show()
    elif settings.chosen is None:
        show_stored(stored_tables()[str(settings.table)])
    elif settings.comparison:
        show_comparison(settings.chosen.split, settings.comparison)
    elif settings.question:
        if settings.view == OWN:
            st.caption("With no held-out label there is nothing to score. Advice needs none.")
        show_advice(settings.chosen.split, settings.question, settings.simplest)
