"""Compare: advice and any methods on the current data, and the stored results."""

import streamlit as st

from pages.parts.common import controls, live, split_picker, takeaway
from pages.parts.common.text import finding, halt
from pages.parts.compare import advice
from pages.parts.runtime import jobs
from pages.parts.runtime.lanes import TRAINING
from pages.parts.runtime.server import PUBLIC
from pages.parts.runtime.work import Work
from zsda_core.figures import result_charts as figures
from zsda_core.files import ASSETS
from zsda_core.registry import METHODS
from zsda_core.reproduce import table_text
from zsda_core.reproduce.catalogue import TITLES
from zsda_core.reproduce.comparison import HELD_OUT, iter_comparison, suited_methods
from zsda_core.reproduce.result_tables import MEAN, Table, read_results
from zsda_core.views import cache
from zsda_core.views.phrases import listed, method_label, plain

stored_tables = cache.shared(read_results)


def show_stored() -> None:
    stored = {table.id: table for table in stored_tables(ASSETS / "results.json")}
    experiment_place, table_place = st.columns(2)
    with experiment_place:
        names = list(dict.fromkeys(table.experiment for table in stored.values()))
        name = controls.choice("Experiment", "experiment", names, format_func=TITLES.get)
    with table_place:
        titles = {table.id: table.title for table in stored.values() if table.experiment == name}
        chosen = controls.choice("Data", "table", list(titles), under=name, format_func=titles.get)
    table = stored[chosen]
    remarks = table_text.remarks(table, plain)
    if remarks:
        finding(remarks[0])
    st.caption(plain(table_text.caption(table)))
    if table.chart == "points" and MEAN in table.cases:
        left, right = st.columns([3, 2])
        with right:
            live.chart(figures.by_method(table), "means", "Each method's mean", 330, table.id)
    else:
        left = st.container()
    with left:
        live.chart(figures.overview(table), "stored", "Results by case", 330, table.id)
    st.markdown("\n".join(f"- {line}" for line in remarks[1:]))
    show_numbers(table)


def show_numbers(table: Table) -> None:
    with st.expander("The numbers"):
        if any(cell.paper is not None for cell in table.cells):
            st.caption("Ours (the paper's).")
        if any(cell.best for cell in table.cells):
            st.caption("A star marks the best, and any not significantly worse.")
        st.dataframe(table_text.text_grid(table, [*table.methods, *table.quoted], "{} ★".format))
        for line in table_text.settings_text(table):
            st.caption(plain(line))
        if table.command:
            st.code(table.command, language="bash", wrap_lines=True)
        takeaway.panel(
            table.id.replace("/", "-"), {"table": lambda: table_text.flat_frame([table])}
        )


def show_own() -> None:
    split = split_picker.pick()
    if not split.scored:
        st.caption("No held-out row has a label, so there is nothing to score. Advice needs none.")
        advice.show(split)
        return
    offered = suited_methods(split.data, convolutions=not PUBLIC)
    methods_place, trials_place, epochs_place = st.columns([4, 1, 1])
    with methods_place:
        methods = controls.choices(
            "Methods",
            "methods",
            offered,
            [name for name in ("latent", "baseline", "capls", "slpp") if name in offered],
            under=offered,
            format_func=method_label,
        )
    with trials_place:
        trials = controls.choice("Trials", "trials", [1, 2, 3, 5, 10], 3, help="One seed each.")
    with epochs_place:
        epochs = controls.choice("Epochs", "length", [20, 50, 100, 200, 300], 100)
    if not methods:
        halt("Choose at least one method.")

    request = (split, methods, trials, epochs)
    asked = Work.on("comparisons", split, methods, trials, epochs)
    if st.button("Run", type="primary"):
        asked.write(["run"])
        jobs.resume("compare")
    scored = [name for name in split.targets if name in split.data.labelled_domains]
    st.caption(
        f"Each method learns from {listed(split.sources)} with its default settings, and is scored "
        f"on {listed(scored)}. Some methods also see the held-out rows, without their labels."
    )
    with st.expander("What each method assumes"):
        advice.list_methods({name: METHODS[name].assumes for name in methods})
    if not asked.texts:
        return
    so_far, done = jobs.run("compare", "Comparing", iter_comparison, *request, lane=TRAINING)
    if so_far is None:
        return
    st.caption(f"{'Done' if done else 'So far'}: {so_far.done} of {so_far.total} fits.")
    for table in so_far.tables:
        st.markdown(f"**{table.title}.** {plain(' '.join(table.findings))}")
        st.caption(plain(" ".join([table_text.caption(table), *table.notes])))
        one_case = table.cases == [HELD_OUT]
        figure = figures.by_method(table, HELD_OUT) if one_case else figures.by_case(table)
        live.chart(figure, table.id.replace("/", "-"), "Each method's score", 280)
        show_numbers(table)


st.title("Compare")
stored, own = ["The papers' experiments"], ["Advice", "Run your own"]
tab, place = controls.tabs("view", own + stored if split_picker.is_on_upload() else stored + own)
with place:
    if tab == "Advice":
        advice.show(split_picker.pick("vowels"))
    elif tab == "Run your own":
        show_own()
    else:
        show_stored()
