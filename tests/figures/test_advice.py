import pandas as pd

from zsda_core.figures.advice import method_scores
from zsda_core.metrics import ACCURACY


def test_a_chosen_method_still_shows_whether_it_adapts():
    names, score = ["boosting", "centred", "linear"], pd.Series([0.9, 0.8, 0.6])
    ranking = pd.DataFrame(
        {"method": names, "label": names, "score": score, "adapts": [False, True, False]}
    ).assign(low=score - 0.1, high=score + 0.05)
    figure = method_scores(ACCURACY, ranking, chosen=["boosting", "centred"])
    assert {trace.name: list(trace.x) for trace in figure.data} == {
        "chosen": [0.9, 0.8],
        "adapts": [0.8],
        "does not adapt": [0.9, 0.6],
    }
