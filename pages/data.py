"""Data: what each domain looks like, how they differ, and the way in for a visitor's own."""

import streamlit as st

from pages.parts.common import split_picker, widgets
from pages.parts.common.drawing import draw
from pages.parts.data import importer, kept_list, summary
from pages.parts.runtime import jobs, state
from zsda_core.inspection.shift.report import ShiftReport
from zsda_core.views import data as view
from zsda_core.views import shift
from zsda_core.views.data import DataSettings


def show_counts(settings: DataSettings) -> None:
    data = settings.split.data
    draw([jobs.call(data, "counts", "Counting", shift.counts, data, settings.domains)])


def show_report(settings: DataSettings, report: ShiftReport) -> None:
    settings = settings.with_report(state.current(), report)
    draw(shift.verdict(report))
    widgets.segments("Shift", "shift-view", label_visibility="collapsed")
    n_features = settings.split.data.X.shape[1]
    widgets.choice(
        f"{len(report.features):,} of {n_features:,} features differ. The most first:",
        "feature",
        format_func=shift.shifted_features(report)["feature"].get,
    )
    if settings.shift_view == shift.LABEL_MIX:
        show_counts(settings)
    draw(shift.details(settings.split, report, settings.shift_view, settings.feature))


st.title("Data")
tab = DataSettings.read_tab(state.current())
with widgets.tabs("data-tab"):
    if tab == view.OWN_SET:
        with st.container():  # so that the uploader keeps its place as the list comes and goes
            kept_list.panel()
        importer.upload_panel()
    elif tab == view.PAPERS_SETS:
        importer.download_panel()

settings = split_picker.settings(DataSettings.read)
data = settings.split.data
draw([view.headline(settings)])
if tab == view.THIS_SET:
    summary.where_next(settings.split)
draw(view.description(settings))
summary.show_notes(data.notes)

left, right = st.columns(2)
with left:
    widgets.segments("Show", "look", label_visibility="collapsed")
    draw(view.rows(settings))
with right:
    report, _ = jobs.run("shift", "Looking for shift", shift.report_on, data, settings.domains)
    if isinstance(report, ShiftReport):
        show_report(settings, report)
    elif report:
        draw(shift.no_report(report))
        show_counts(settings)
if tab != view.OWN_SET:
    kept_list.panel()
