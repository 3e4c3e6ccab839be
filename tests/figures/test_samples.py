import numpy as np

from tests.oversized import dataset
from zsda_core.figures import samples


def test_label_counts_are_bounded_and_lose_no_row_of_a_domain():
    data = dataset(40_000, classes=500, domains=400)
    figure = samples.label_counts(data, data.domain_names)
    assert "150 of 400" in figure.layout.yaxis.title.text and len(figure.to_json()) < 300_000
    assert sum(np.asarray(bar.x) for bar in figure.data).tolist() == [100] * 150
