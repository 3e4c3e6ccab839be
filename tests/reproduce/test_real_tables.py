"""The stored advice must be what ``advise`` gives."""

import numpy as np
import pytest

from zsda_core import DomainDataset, advise
from zsda_core.experiments.advice import contest
from zsda_core.experiments.advice.ranking import Ranking
from zsda_core.reproduce import real_tables
from zsda_core.reproduce.study import Plan
from zsda_core.reproduce.trials import run_trial


@pytest.mark.parametrize("table", ["classes", "numbers"])
def test_the_figure_for_the_advice_is_that_of_advise_on_each_domain(table, monkeypatch):
    monkeypatch.setattr(contest, "listed_in", lambda _: ["constant", "linear", "centred"])
    monkeypatch.setattr(Ranking, "chosen", ["linear", "centred"])
    rng, site = np.random.default_rng(0), np.repeat(range(4), 40)
    X = rng.normal(size=(160, 2))
    y = X[:, 0] if table == "numbers" else np.where(X[:, 0] > 0, "well", "ill")
    data = DomainDataset(X + site[:, None], y, site)
    study = next(each for each in real_tables.studies(Plan(trials=1)) if each.id.endswith(table))
    slot = next(iter(study.slots(*[data] * len(study.data_names))))
    figure = slot.combines({trial: run_trial(trial) for trial in slot.candidates})
    loss = np.mean([advise(data, n).evaluation.row_losses.mean() for n in data.domain_names])
    assert figure == pytest.approx(np.sqrt(loss) if table == "numbers" else 100 * (1 - loss), 1e-4)
