"""Models of sentences: their own layers, their revisions, and what is remembered of them."""

import hashlib
import json
import sqlite3
from contextlib import closing
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
import torch

from tests.release.stored import SECOND, assert_same_values
from zsda_core.encoding import sentences
from zsda_core.encoding.sentences import SentenceEncoder
from zsda_core.readers.options import ReadOptions

library = pytest.importorskip("sentence_transformers", reason="Needs the images extra.")
transformers = pytest.importorskip("transformers")
layers = library.sentence_transformer.modules

MINI_LM = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = ["a cat", "a dog and a cat"]


def encode(model, texts=TEXTS, revision=None):
    return SentenceEncoder(str(model), revision).encode(texts, ReadOptions())


def unit(rows):
    return torch.nn.functional.normalize(rows).detach().numpy()


@pytest.fixture
def bert(tmp_path):
    """The folder of a tiny transformer, with no settings for pooling."""
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "and", "cat", "dog"]
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=len(words), num_hidden_layers=1, **sizes)
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(tmp_path / "bert")
    tokenizer = transformers.BertTokenizer(vocab={word: i for i, word in enumerate(words)})
    tokenizer.save_pretrained(tmp_path / "bert")
    return tmp_path / "bert"


def token_vectors(folder):
    """For each of the texts, by transformers alone."""
    model = transformers.AutoModel.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    return [model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0] for text in TEXTS]


def with_layers(bert, *later):
    folder = bert.with_name("layered")
    library.SentenceTransformer(modules=[layers.Transformer(str(bert)), *later]).save(str(folder))
    return folder


def test_a_plain_transformer_gives_the_mean_of_its_tokens(bert):
    means = torch.stack([tokens.mean(dim=0) for tokens in token_vectors(bert)])
    np.testing.assert_allclose(encode(bert), unit(means), atol=1e-5)


def test_a_model_gets_its_own_pooling_and_its_later_layer(bert):
    dense = layers.Dense(8, 3)
    folder = with_layers(bert, layers.Pooling(8, "max"), dense)
    largest = torch.stack([tokens.amax(dim=0) for tokens in token_vectors(bert)])
    np.testing.assert_allclose(encode(folder), unit(dense.linear(largest).tanh()), atol=1e-5)


@pytest.mark.parametrize("place", ["modules.json", "config.json"])
def test_code_that_comes_with_a_model_is_not_run(bert, place, tmp_path):
    folder, mark = with_layers(bert, layers.Pooling(8)), tmp_path / "ran"
    (folder / "own.py").write_text(f"open({str(mark)!r}, 'w').close()")
    settings = json.loads((folder / place).read_text())
    if place == "modules.json":
        settings[1]["type"] = "own.Layer"
    else:
        classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
        settings |= {"model_type": "own", "auto_map": classes}
    (folder / place).write_text(json.dumps(settings))
    with pytest.raises(ValueError, match=r"cannot be loaded.*code"):
        encode(folder)
    assert not mark.exists()


def test_a_model_whose_weights_are_missing_or_pickled_is_refused(bert):
    model = transformers.AutoModel.from_pretrained(bert)
    model.config.num_hidden_layers = 2
    model.config.save_pretrained(bert)
    with pytest.raises(ValueError, match="lack weights"):
        encode(bert)
    torch.save(model.state_dict(), bert / "pytorch_model.bin")
    (bert / "model.safetensors").unlink()
    with pytest.raises(ValueError, match=r"cannot be loaded.*safetensors"):
        encode(bert)


def test_the_usual_model_gives_the_vectors_that_the_second_release_remembered():
    texts = pd.read_csv(SECOND / "tables" / "visits.csv")["note"].tolist()
    (path,) = SECOND.glob("cache/embeddings/sentences-*.sqlite")
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        stored = dict(database.execute("SELECT key, vector FROM sentences"))
    keys = [hashlib.sha256(text.encode()).digest() for text in texts]
    assert_same_values(encode(MINI_LM, texts), [np.frombuffer(stored[key], "f4") for key in keys])


class Numbered:
    """Stands in for a model on the hub. Each feature is the number of its revision."""

    latest = "1"

    def __init__(self, name, options, revision):
        self.revision = revision or self.latest

    def __call__(self, texts):
        return np.full((len(texts), 2), int(self.revision), np.float32)


@pytest.mark.parametrize(("model", "served"), [(MINI_LM, True), ("someone/layered", False)])
def test_of_the_second_releases_vectors_only_the_rightly_pooled_are_served(
    model, served, cache, monkeypatch
):
    (cache / "embeddings").mkdir(parents=True)
    name = hashlib.sha256(repr(model).encode()).hexdigest()[:16]
    row = hashlib.sha256(b"a cat").digest(), np.full(2, 7, np.float32).tobytes()
    path = cache / "embeddings" / f"sentences-{name}.sqlite"
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE sentences (key PRIMARY KEY, vector)")
        database.execute("INSERT INTO sentences VALUES (?, ?)", row)
    monkeypatch.setattr(sentences, "SentenceNetwork", Numbered)
    assert (encode(model, ["a cat"]) == 7).all() == served


def test_features_of_two_revisions_are_never_mixed(monkeypatch):
    monkeypatch.setattr(sentences, "SentenceNetwork", Numbered)
    assert (encode("someone/model", ["a cat"]) == 1).all()
    monkeypatch.setattr(Numbered, "latest", "2")
    assert (encode("someone/model") == 1).all()
    assert (encode("someone/model", revision="2") == 2).all()
    assert SentenceEncoder("someone/model").pinned().revision == "1"
    assert SentenceEncoder("someone/model", "2").pinned().revision == "2"


def test_a_pinned_encoder_gives_the_same_features_with_another_cache(tmp_path, monkeypatch):
    first = encode(MINI_LM)
    stored = json.dumps(asdict(SentenceEncoder(MINI_LM).pinned()))
    monkeypatch.setenv("ZSDA_CACHE", str(tmp_path / "elsewhere"))
    encoder = SentenceEncoder(**json.loads(stored))
    assert len(encoder.revision) == 40
    np.testing.assert_allclose(encoder.encode(TEXTS, ReadOptions()), first, atol=1e-6)
