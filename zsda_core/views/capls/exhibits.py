"""The lessons' figures of CAPLS."""

from dataclasses import replace

import numpy as np

from zsda_core.figures.parts import Columns, Part
from zsda_core.inspection.capls_history import History
from zsda_core.inspection.capls_recording import Recording
from zsda_core.views.capls import charts
from zsda_core.views.capls.edits import Edits
from zsda_core.views.capls.settings import CaplsSettings, finished_run, recordings
from zsda_core.views.lessons.exhibit import Exhibit, Facts, Figure
from zsda_core.views.link import Link
from zsda_core.views.running import Runner
from zsda_core.views.subspace.flattening import PCA, Flattening


def _facts(history: History) -> Facts:
    """The first and last accuracy of a run, and what step 1 selected."""
    progress = history.progress
    return {
        "first": progress["accuracy"].iloc[0],
        "last": progress["accuracy"].iloc[-1],
        "steps": len(history) - 1,
        "share": progress["selected"][1],
        "selected": progress["selected_accuracy"][1],
        "unselected": progress["unselected_accuracy"][1],
        "classes": len(history.classes),
        "classes_taken": len(np.unique(history.fitted[1, history.selected[1]])),
    }


def _original_run(link: Link, run: Runner) -> tuple[CaplsSettings, Recording]:
    """A lesson shows no branch, so neither does the page that it opens."""
    settings = CaplsSettings.read(link)
    trunk = finished_run(settings, run)
    link.forget(["follow"])
    return settings.with_branches(link, trunk, Edits()), trunk


def steps(link: Link, run: Runner) -> Exhibit:
    settings, trunk = _original_run(link, run)

    def parts() -> list[Part]:
        rows = charts.projection(settings.domains.split, trunk, settings.shade, height=400)
        side_by_side = Columns([[rows], [charts.accuracy(trunk, 400)]], (3, 2))
        return [charts.player(trunk, settings.step), side_by_side]

    return Exhibit(settings, _facts(trunk.history), parts)


def confidences(link: Link, run: Runner) -> Exhibit:
    """Its facts include those of a rival run, with one cut-off for all classes."""
    settings, trunk = _original_run(link, run)
    split, method = settings.domains.split, settings.variant
    params, quick = settings.params | {"selection": "global"}, Flattening(PCA)
    rival = run("capls-global", "Running CAPLS", recordings, split, method, params, quick)
    rival_facts = {f"global_{name}": fact for name, fact in _facts(rival.history).items()}
    return Exhibit(
        replace(settings, capls_tab="Confidence"),
        _facts(trunk.history) | rival_facts,
        lambda: [charts.player(trunk, settings.step), charts.confidences(split, trunk)],
    )


FIGURES: dict[str, Figure] = {"steps": steps, "confidences": confidences}
