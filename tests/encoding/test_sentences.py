"""A column of sentences."""

import sys

import numpy as np
import pytest

from zsda_core.datasets.loading import load_upload
from zsda_core.figures import clouds, samples
from zsda_core.readers.options import SENTENCE_MODELS

REVIEWS = [
    "Good, very good, and they knew my name",
    '"Never again, said <b>my</b> friend.',
    "The food was really delicious.",
    'It broke after a day or "two"',
    "What a tasty meal we had!",
]
LABELS = [0, 0, 1, 0, 1]


def upload(labels=LABELS, texts=REVIEWS):
    return {"t.txt": "".join(f"{s}\t{y}\n" for s, y in zip(texts, labels, strict=True)).encode()}


@pytest.mark.parametrize("labels", [LABELS, ["bad", "bad", "good", "bad", "good"]])
def test_no_sentence_is_lost_to_a_header_or_a_quotation_mark(labels):
    data = load_upload(upload(labels), label_column="last")
    assert (data.sentences.tolist(), data.y.tolist()) == (REVIEWS, labels)
    assert data.X.shape == (5, 1024) and any(SENTENCE_MODELS[0] in note for note in data.notes)


def test_sentences_beside_other_features_are_used_only_if_asked(read_csv):
    table = "stars,review,label\n" + "".join(
        f"{n % 3},it has {n} small flaws,u\n" for n in range(9)
    )
    assert "Left out as sentences (--sentence-column): review." in read_csv(table).notes
    both = read_csv(table, sentence_column="review")
    assert both.feature_names[:2] == ["stars", "review[words 0]"]
    assert (read_csv(table, features=both.feature_names).X == both.X).all()
    with pytest.raises(ValueError, match="trained on sentence features from other"):
        read_csv(table, features=["review[other 0]"])


def test_a_row_without_a_sentence_is_a_missing_cell():
    files = upload(texts=[*REVIEWS[:4], ""])
    with pytest.raises(ValueError, match="row 5, column 'column 1' is empty"):
        load_upload(files, label_column="last")
    kept = load_upload(files, label_column="last", missing="drop-rows")
    assert kept.sentences.tolist() == REVIEWS[:4]


def test_the_sentence_is_shown_on_hover_as_text():
    data, rows = load_upload(upload(), label_column="last"), np.array([1])
    shown = "said &lt;b&gt;my&lt;/b&gt; friend"
    assert shown in samples.points(data, rows, np.zeros((1, 2)))["text"][0]
    assert shown in clouds.row_points("rows", data, rows)["hovertext"][0]


def test_a_hub_model_embeds_by_meaning_and_remembers_no_text(cache, monkeypatch):
    pytest.importorskip("sentence_transformers", reason="Needs the images extra.")
    options = {"label_column": "last", "sentence_features": SENTENCE_MODELS[0]}
    data = load_upload(upload(), **options)
    cosines = data.X @ data.X.T
    np.testing.assert_allclose(cosines.diagonal(), 1, rtol=1e-5)
    assert data.X.shape == (5, 384) and np.argsort(cosines[2])[-2] == 4
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    assert (load_upload(upload(), **options).X == data.X).all()
    assert not any(b"delicious" in path.read_bytes() for path in cache.rglob("*.sqlite"))


def test_without_the_extra_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ValueError, match=r'pip install "\.\[images\]".*--sentence-features words'):
        load_upload(upload(), label_column="last", sentence_features=SENTENCE_MODELS[0])


@pytest.mark.parametrize("first", ["", "n/a"])
def test_a_first_sentence_without_a_label_is_neither_a_title_nor_a_header(first):
    data = load_upload(upload([first, *LABELS[1:]]), label_column="last", unlabelled="n/a")
    assert data.sentences.tolist() == REVIEWS and data.labelled.sum() == 4
