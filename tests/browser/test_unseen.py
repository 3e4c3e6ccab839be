import ast

import numpy as np
import pandas as pd

from zsda_core import load_dataset
from zsda_core.experiments.zero_shot import run_zero_shot

STAR = 17


def test_a_class_made_known_is_scored_and_marked_so(visit, capsys):
    data, known = load_dataset("digit-edges"), [0, 1, 2, 9]
    ours = run_zero_shot("slpp-known", data, "mnist", known=known, n_components=16)
    visitor = visit("unseen?known=0&known=1&known=2&flat=PCA").choose("known", "9")
    box = visitor.chart("projection").bounding_box()
    assert box["y"] + box["height"] <= 768
    assert f"{ours.harmonic_mean:.1%}" in visitor.text

    drawn = visitor.traces("projection")
    assert [shape != STAR for shape in drawn["means"]["symbol"]] == [c in known for c in range(10)]

    visitor.press("Take away", "tab")
    predictions = pd.read_csv(visitor.download("Download predictions"))
    assert predictions["predicted"].tolist() == ours.predicted.tolist()
    exec(visitor.download("Download script").read_text(), {})
    assert ast.literal_eval(capsys.readouterr().out)["harmonic_mean"] == ours.harmonic_mean

    assert np.ptp(drawn["target"]["x"]) < 2
    assert np.ptp(visitor.press("t-SNE", "radio").traces("projection")["target"]["x"]) > 10
    assert "t-SNE keeps neighbours" in visitor.text
