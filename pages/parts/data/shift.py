"""What kind of shift lies between the chosen domains."""

from collections.abc import Iterator

import streamlit as st

from pages.parts.common import controls, live
from pages.parts.runtime import jobs
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.split import Split
from zsda_core.figures import latent_curves, samples
from zsda_core.figures import shift as figures
from zsda_core.figures.parts import Chart
from zsda_core.inspection.shift.report import ShiftReport, iter_shift_report
from zsda_core.views.cache import figure
from zsda_core.views.phrases import plain
from zsda_core.visible import visible

HEIGHT = 320
COUNTS_LABEL = "Row counts by domain and label"
_MOST_FEATURES, _MOST_BARS = 50, 15
_VIEWS = ("Domains apart", "Features", "Label mix", "Label rule")
_BADGES = {
    True: ":orange-badge[{} shift]",
    False: ":green-badge[no {} shift found]",
    None: ":gray-badge[{} shift unknown]",
}
_MEANINGS = (
    "Covariate shift: the rows differ between domains. Label shift: the mix of labels differs. "
    "Concept shift: like rows have other labels. Only the first can be seen without labels."
)


def report_on(data: DomainDataset, domains: list[str]) -> Iterator[ShiftReport | str | None]:
    """The report, or why there can be none."""
    try:
        yield from iter_shift_report(data, domains)
    except ValueError as error:
        yield str(error)


def badges(report: ShiftReport) -> str:
    kinds = (_BADGES[found].format(kind) for kind, found in report.kinds.items())
    return f"**What kind of shift?** {' '.join(kinds)}"


def matrix(report: ShiftReport, height: int = HEIGHT) -> Chart:
    label = "How well each pair of domains can be told apart"
    return Chart(figures.separation(report.covariate.auc).to_json(), "apart", label, height)


def show(split: Split, domains: list[str]) -> None:
    data = split.data
    report, _ = jobs.run("shift", "Looking for shift", report_on, data, domains)
    if isinstance(report, str):
        st.markdown(f"**Rows by domain and label.** {plain(report)}")
        _show_counts(data, domains)
    if not isinstance(report, ShiftReport):
        return
    st.markdown(badges(report), help=_MEANINGS)
    if report.dead:
        st.warning(plain(" ".join(report.dead_notes)))
    view = controls.segments("Shift", "shift-view", _VIEWS, label_visibility="collapsed")
    if view == "Domains apart":
        live.show(matrix(report))
        st.markdown(plain(report.findings["covariate"]))
    elif view == "Features":
        _show_features(split, report)
    elif view == "Label mix":
        _show_counts(data, domains)
        st.markdown(plain(report.findings["label"]))
    else:
        if report.concept:
            gains = 100 * report.concept.by_domain.sort_values(ascending=False).head(_MOST_BARS)
            bars = latent_curves.ranking(gains, "error saved by knowing the domain, in %")
            live.chart(bars, "rules", "The domains that gain most from a rule of their own", HEIGHT)
        st.markdown(plain(report.findings["concept"]))
    for note in report.limits:
        st.caption(plain(note))


def _show_counts(data: DomainDataset, domains: list[str]) -> None:
    counts = jobs.call(data, "counts", "Counting", figure, samples.label_counts, data, domains)
    live.chart(counts, "counts", COUNTS_LABEL, HEIGHT)


def _show_features(split: Split, report: ShiftReport) -> None:
    if report.features.empty:
        st.markdown("No single feature differs between the domains by more than chance.")
        return
    features = report.features.head(_MOST_FEATURES).set_index("column")
    column = controls.choice(
        f"{len(report.features):,} of {split.data.X.shape[1]:,} features differ. The most first:",
        "feature",
        features.index.tolist(),
        under=split.data,
        format_func=lambda column: visible(features["feature"][column]),
    )
    name, share = features.loc[column, ["feature", "share"]]
    domains = list(report.covariate.auc.index)
    boxes = figure(figures.distributions, split.data, column, name, domains, split.targets)
    live.chart(boxes, "feature", "The feature's values in each domain", HEIGHT - 50, str(column))
    st.caption(
        f"{share:.0%} of this feature's variation lies between domains. A box holds the middle "
        "half of a domain's values, and its whiskers nine tenths."
    )
