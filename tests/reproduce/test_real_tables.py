"""The stored advice must be what ``advise`` gives."""

import numpy as np
import pytest

from tests.experiments.advice.tables import CHEAP, levels, sites
from zsda_core import advise
from zsda_core.experiments.advice import contest
from zsda_core.experiments.advice.ranking import Ranking
from zsda_core.reproduce import real_tables
from zsda_core.reproduce.study import Plan
from zsda_core.reproduce.trials import run_trial


@pytest.mark.parametrize(
    ("table", "data", "labels"),
    [
        ("classes", sites([0, 1, 2]), None),
        ("numbers", levels([0, 1, 2]), None),
        ("rare", sites([0, 1, 2], n_rows=100, share=0.08), None),
        ("labels", levels([0, 1, 2]), 5),
    ],
)
def test_the_advices_figure_is_that_of_advise_on_each_domain(table, data, labels, monkeypatch):
    monkeypatch.setattr(contest, "listed_in", lambda _: CHEAP)
    monkeypatch.setattr(Ranking, "chosen", ["linear", "centred"])
    study = next(each for each in real_tables.studies(Plan()) if each.id.endswith(table))
    slot = next(iter(study.slots(*[data] * len(study.data_names))))
    figure = slot.combines({trial: run_trial(trial) for trial in slot.candidates})
    each = [advise(data, name, use_labels=labels) for name in data.domain_names]
    metric = each[0].metric
    loss = np.mean([metric.loss(advice.evaluation.score_by(metric.name)) for advice in each])
    assert figure == pytest.approx(metric.scale * metric.from_loss(loss), 1e-4)
