"""``zsda shift``: how the domains differ."""

from typing import Any

from zsda_core.cli.reading import Data, read, with_read_options
from zsda_core.cli.terminal import AsJson, ending_at_ctrl_c, show, show_json, show_table

_MOST_LINES = 10


@with_read_options
def shift(data: Data, as_json: AsJson = False, *, reading: dict[str, Any]) -> None:
    """Say how the domains differ: in their rows, their mix of labels, or their label rule."""
    from zsda_core.inspection.shift.report import shift_report

    loaded = read(data, reading, needs_domains=True)
    with ending_at_ctrl_c():
        report = shift_report(loaded)
    if as_json:
        show_json(report.as_dict())
        return
    for sentence in (*report.findings.values(), *report.notes):
        show(sentence)
    if report.covariate.found:
        pairs = report.covariate.pairs.head(_MOST_LINES).items()
        show_table(("most unlike", "", "AUC"), ((*pair, f"{auc:.2f}") for pair, auc in pairs))
    if not report.features.empty:
        rows = report.features.head(_MOST_LINES).itertuples()
        header = ("feature", "share of its variation between domains")
        show_table(header, ((row.feature, f"{row.share:.0%}") for row in rows))
