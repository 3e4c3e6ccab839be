"""The Data page: what each domain looks like, and how the domains differ."""

from dataclasses import dataclass, replace
from typing import Self

from zsda_core.datasets.titles import title_of
from zsda_core.experiments.split import Split
from zsda_core.figures.images import has_images
from zsda_core.figures.parts import Choice, Columns, Finding, Part, Text
from zsda_core.inspection.shift.report import ShiftReport
from zsda_core.views import gallery, shift
from zsda_core.views.lessons.exhibit import Exhibit, Facts
from zsda_core.views.link import Link
from zsda_core.views.phrases import plain
from zsda_core.views.running import Runner
from zsda_core.views.settings import Settings
from zsda_core.views.split_choice import SplitChoice, new_classes

THIS_SET, OWN_SET, PAPERS_SETS = "This data set", "Bring your own", "The papers' data sets"
IMAGES, BY_DOMAIN, BY_LABEL = "Images", "Points by domain", "Points by label"


@dataclass(frozen=True)
class DataSettings(Settings):
    """``feature`` is the column whose values are shown, in the shift report's view of features."""

    page = "data"

    data_tab: str
    chosen: SplitChoice
    look: str
    shift_view: str
    feature: int | None = None

    @staticmethod
    def read_tab(link: Link) -> str:
        """Known before the rest, since an upload in one of the tabs changes the data."""
        return link.choice("data-tab", [THIS_SET, OWN_SET, PAPERS_SETS])

    @classmethod
    def read(cls, link: Link) -> Self:
        tab, chosen = cls.read_tab(link), SplitChoice.read(link, needs_labels=False)
        looks = [IMAGES] if has_images(chosen.split.data) else []
        look = link.choice("look", [*looks, BY_DOMAIN, BY_LABEL])
        views = [shift.APART, shift.FEATURES, shift.LABEL_MIX, shift.LABEL_RULE]
        return cls(tab, chosen, look, link.choice("shift-view", views))

    def with_report(self, link: Link, report: ShiftReport) -> Self:
        if self.shift_view != shift.FEATURES or report.features.empty:
            return self
        columns = shift.shifted_features(report).index.tolist()
        return replace(self, feature=link.choice("feature", columns, under=self.split.data))

    @property
    def split(self) -> Split:
        return self.chosen.split

    @property
    def domains(self) -> list[str]:
        """The held-out domains and the sources, in the data set's order."""
        in_split = {*self.split.targets, *self.split.sources}
        return [name for name in self.split.data.domain_names if name in in_split]


def headline(settings: DataSettings) -> Finding:
    data = settings.split.data
    return Finding(
        f"**{plain(title_of(data.name))}**: {len(data.X):,} rows of {data.X.shape[1]:,} features, "
        f"in {len(data.domain_names)} domains, for {data.task}."
    )


def description(settings: DataSettings) -> list[Part]:
    words = settings.split.data.description
    described = [Text(plain(words))] if words else []
    return [*described, *new_classes(settings.split)]


def rows(settings: DataSettings) -> list[Part]:
    split = settings.split
    if settings.look == IMAGES:
        return gallery.images(split.data, [*split.targets, *split.sources])
    return gallery.points(split.data, settings.domains, by_domain=settings.look == BY_DOMAIN)


def standalone(link: Link) -> list[Part]:
    """The page for a site, with a choice among all its looks."""
    settings = DataSettings.read(link)
    looks = [IMAGES, BY_LABEL, BY_DOMAIN] if settings.look == IMAGES else [BY_LABEL, BY_DOMAIN]
    choice = Choice("look", "Show", looks, looks[0], lambda to: rows(replace(settings, look=to)))
    counts = shift.counts(settings.split.data, settings.domains, 410)
    beside: list[Part] = [Text("**Rows by domain and label**"), counts]
    return [*description(settings), Columns([[choice], beside])]


def shift_exhibit(link: Link, run: Runner) -> Exhibit:
    """For a lesson. Each kind of shift is a fact: 1 if it was found, and else 0."""
    settings = replace(DataSettings.read(link), shift_view=shift.APART)
    data = settings.split.data
    report = run("shift", "Looking for shift", shift.report_on, data, settings.domains)
    if not isinstance(report, ShiftReport):
        raise ValueError(f"These data have no shift report. {report}")
    facts: Facts = {kind: float(bool(found)) for kind, found in report.kinds.items()}
    facts["domains"] = len(report.covariate.auc)
    facts["typical_auc"] = report.covariate.pairs.median()
    facts["concept_gain"] = report.concept.gain if report.concept else 0.0
    return Exhibit(settings, facts, lambda: [*shift.verdict(report), shift.matrix(report, 420)])
