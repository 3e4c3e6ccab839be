"""Features of sentences: counts of their words, or a Hugging Face model's vectors."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from zsda_core.datasets.notes import Cure
from zsda_core.encoding import pretrained
from zsda_core.encoding.feature_store import FeatureStore, state_of
from zsda_core.readers.options import WORDS, ReadOptions

_BATCH = 32
_MOST_TOKENS = 256
# The second release pooled tokens itself, and skipped a model's later layers. That was right for
# this model. Its features of any other may be wrong, so those are now filed under another identity.
_POOLED_RIGHTLY = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class SentenceEncoder:
    """How sentences become features.

    Attributes
    ----------
    model : str
        ``"words"``, a hub name or a folder.
    revision : str or None
        The commit of a model on the hub.
    n_hashes : int
        How many columns words are counted in. A word's hash gives its column, so no vocabulary
        needs to be kept.
    """

    model: str = WORDS
    revision: str | None = None
    n_hashes: int = 1024

    def encode(self, sentences: Sequence[str], options: ReadOptions) -> np.ndarray:
        """A row of length 1 for each sentence."""
        if self.model == WORDS:
            return self._by_words(sentences, options)
        return self._by_network(sentences, options)

    def pinned(self) -> Self:
        """This encoder, held to the revision that made the features that it gave."""
        if self.model == WORDS:
            return self
        return replace(
            self, model=pretrained.full_name(self.model), revision=self._store().revision
        )

    def _by_words(self, sentences: Sequence[str], options: ReadOptions) -> np.ndarray:
        from sklearn.feature_extraction.text import HashingVectorizer

        options.limits.check_shape(len(sentences), self.n_hashes, "The set of sentences")
        hasher = HashingVectorizer(n_features=self.n_hashes, alternate_sign=False, dtype=np.float32)
        return np.asarray(hasher.transform(sentences).toarray())

    def _by_network(self, sentences: Sequence[str], options: ReadOptions) -> np.ndarray:
        store, load = self._store(), partial(SentenceNetwork, self.model, options)
        distinct = sorted(set(sentences), key=lambda text: (len(text), text))  # to spare padding
        found: dict[bytes, np.ndarray] = {}
        for start in range(0, len(distinct), _BATCH):
            batch = {_key(text): text for text in distinct[start : start + _BATCH]}
            found |= store.features(batch, load)
            width = len(found[_key(distinct[0])])
            options.limits.check_shape(len(sentences), width, "The set of sentences")
            options.progress("Embedding sentences", len(found), len(distinct))
        return np.stack([found[_key(text)] for text in sentences])

    def _store(self) -> FeatureStore:
        identity: object = self.model if self.model == _POOLED_RIGHTLY else (self.model, "layers")
        if pretrained.is_folder(self.model):
            identity = (state_of(Path(self.model).rglob("*")), "layers")
        return FeatureStore("sentences", identity, self.revision)


def _key(sentence: str) -> bytes:
    return hashlib.sha256(sentence.encode()).digest()


class SentenceNetwork:
    """A model with its own pooling and later layers, as sentence-transformers reads them."""

    def __init__(self, name: str, options: ReadOptions, revision: str | None) -> None:
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError as error:
            words = Cure("sentence_features", "--sentence-features words")
            raise pretrained.extra_needed("Or count words", words) from error
        pretrained.check_device(options.device)
        cure = Cure("sentence_features")
        with pretrained.loading(name, cure):
            self.revision = revision = pretrained.commit_of(name, revision, options, cure)
            self.model = SentenceTransformer(
                name,
                revision=revision,
                device=options.device,
                trust_remote_code=False,
                model_kwargs=dict(pretrained.WEIGHTS_ONLY),
            )
            transformer = self.model.transformers_model
            if transformer is None or transformer.main_input_name != "input_ids":
                raise ValueError("It is not a transformer of text.")
            # sentence-transformers does not say which weights were missing, so ask transformers.
            _, report = type(transformer).from_pretrained(
                name, revision=revision, output_loading_info=True, **pretrained.WEIGHTS_ONLY
            )
            pretrained.check_weights(report["missing_keys"])
            self.model.max_seq_length = min(self.model.max_seq_length, _MOST_TOKENS)
            self(["A trial.", "A longer trial, which needs padding."])

    def __call__(self, sentences: list[str]) -> np.ndarray:
        vectors = self.model.encode(sentences, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float32)
