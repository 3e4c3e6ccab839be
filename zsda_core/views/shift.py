"""What kind of shift lies between some domains: the shift report as parts."""

from collections.abc import Iterator

import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.split import Split
from zsda_core.figures import latent_curves, samples
from zsda_core.figures import shift as figures
from zsda_core.figures.parts import Chart, Notice, Part, Text
from zsda_core.inspection.shift.report import ShiftReport, iter_shift_report
from zsda_core.views.cache import figure
from zsda_core.views.phrases import plain

HEIGHT = 320
COUNTS_LABEL = "Row counts by domain and label"
APART, FEATURES, LABEL_MIX, LABEL_RULE = "Domains apart", "Features", "Label mix", "Label rule"
_MOST_FEATURES, _MOST_BARS = 50, 15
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


def no_report(reason: str) -> list[Part]:
    return [Text(f"**Rows by domain and label.** {plain(reason)}")]


def verdict(report: ShiftReport) -> list[Part]:
    kinds = " ".join(_BADGES[found].format(kind) for kind, found in report.kinds.items())
    parts: list[Part] = [Text(f"**What kind of shift?** {kinds}", explanation=_MEANINGS)]
    if report.dead:
        parts.append(Notice(plain(" ".join(report.dead_notes)), warns=True))
    return parts


def matrix(report: ShiftReport, height: int = HEIGHT) -> Chart:
    label = "How well each pair of domains can be told apart"
    return Chart(figures.separation(report.covariate.auc).to_json(), "apart", label, height)


def counts(data: DomainDataset, domains: list[str], height: int = HEIGHT) -> Chart:
    return Chart(figure(samples.label_counts, data, domains), "counts", COUNTS_LABEL, height)


def shifted_features(report: ShiftReport) -> pd.DataFrame:
    """The features that differ most, by their column."""
    return report.features.head(_MOST_FEATURES).set_index("column")


def details(split: Split, report: ShiftReport, view: str, feature: int | None) -> list[Part]:
    """One of the four views. That of the label mix stands under the chart of ``counts``."""
    parts: list[Part]
    if view == APART:
        parts = [matrix(report), Text(plain(report.findings["covariate"]))]
    elif view == FEATURES:
        parts = _feature(split, report, feature)
    elif view == LABEL_MIX:
        parts = [Text(plain(report.findings["label"]))]
    else:
        parts = [*_rules(report), Text(plain(report.findings["concept"]))]
    return [*parts, *(Text(plain(note), small=True) for note in report.limits)]


def _feature(split: Split, report: ShiftReport, column: int | None) -> list[Part]:
    if column is None:
        nothing = "No single feature differs between the domains by clearly more than chance."
        return [Text(nothing if report.is_testable else plain(report.findings["covariate"]))]
    name, share = shifted_features(report).loc[column, ["feature", "share"]]
    domains = list(report.covariate.auc.index)
    boxes = figure(figures.distributions, split.data, column, name, domains, split.targets)
    note = (
        f"{share:.0%} of this feature's variation lies between domains. A box holds the middle "
        "half of a domain's values, and its whiskers nine tenths."
    )
    label = "The feature's values in each domain"
    return [Chart(boxes, "feature", label, HEIGHT - 50, str(column)), Text(note, small=True)]


def _rules(report: ShiftReport) -> list[Part]:
    if not report.concept or report.kinds["concept"] is None:
        return []
    gains = 100 * report.concept.by_domain.sort_values(ascending=False).head(_MOST_BARS)
    bars = latent_curves.ranking(gains, "error saved by knowing the domain, in %").to_json()
    return [Chart(bars, "rules", "The domains that gain most from a rule of their own", HEIGHT)]
