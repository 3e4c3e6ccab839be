"""Features of sentences: counts of their words, or a Hugging Face model's vectors.

A model's vectors are remembered sentence by sentence, so that work resumes. They are filed under
a hash: no sentence is kept, since it may be a visitor's upload.
"""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from zsda_core.datasets.cache import cache_folder
from zsda_core.readers.options import WORDS, ReadError, ReadOptions

_WORD_FEATURES = 1024
_BATCH = 32
_MOST_TOKENS = 256


def sentence_vectors(sentences: Sequence[str], model: str, options: ReadOptions) -> np.ndarray:
    """A row of length 1 for each sentence. ``model`` is ``WORDS``, a hub name or a folder."""
    if model == WORDS:
        return _word_counts(sentences, options)
    try:
        with closing(_open_store(model)) as store:
            return _embed(sentences, model, store, options)
    except sqlite3.Error as error:
        raise ReadError(
            f"Features cannot be kept in {cache_folder() / 'embeddings'} ({error}). Make room on "
            "that disk, or delete the folder: it only saves time."
        ) from error


def _word_counts(sentences: Sequence[str], options: ReadOptions) -> np.ndarray:
    """A word's hash gives its column, so new sentences need no vocabulary to get the same ones."""
    from sklearn.feature_extraction.text import HashingVectorizer

    options.limits.check_shape(len(sentences), _WORD_FEATURES, "The set of sentences")
    counter = HashingVectorizer(n_features=_WORD_FEATURES, alternate_sign=False, dtype=np.float32)
    return np.asarray(counter.transform(sentences).toarray())


def _embed(
    sentences: Sequence[str], model: str, store: sqlite3.Connection, options: ReadOptions
) -> np.ndarray:
    """The model is not even loaded if all the sentences are known."""
    distinct = sorted(set(sentences), key=lambda text: (len(text), text))  # to spare padding
    found: dict[str, np.ndarray] = {}
    encoder = None
    for start in range(0, len(distinct), _BATCH):
        batch = distinct[start : start + _BATCH]
        if new := [sentence for sentence in batch if _recall(store, sentence) is None]:
            encoder = encoder or _Encoder(model, options.device)
            rows = zip(map(_key, new), (row.tobytes() for row in encoder(new)), strict=True)
            with store:
                store.executemany("INSERT OR REPLACE INTO sentences VALUES (?, ?)", rows)
        found |= {text: np.frombuffer(_recall(store, text) or b"", np.float32) for text in batch}
        options.limits.check_shape(len(sentences), len(found[batch[0]]), "The set of sentences")
        options.progress("Embedding sentences", len(found), len(distinct))
    return np.stack([found[sentence] for sentence in sentences])


def _key(sentence: str) -> bytes:
    return hashlib.sha256(sentence.encode()).digest()


def _recall(store: sqlite3.Connection, sentence: str) -> bytes | None:
    row = store.execute("SELECT vector FROM sentences WHERE key = ?", (_key(sentence),)).fetchone()
    return row[0] if row else None


def _open_store(model: str) -> sqlite3.Connection:
    """One database for each model. A model in a folder is another one once its files change."""
    parts = sorted(Path(model).rglob("*")) if Path(model).is_dir() else []
    version = [(str(p.resolve()), p.stat().st_size, p.stat().st_mtime_ns) for p in parts]
    name = hashlib.sha256(repr(version or model).encode()).hexdigest()[:16]
    folder = cache_folder() / "embeddings"
    folder.mkdir(parents=True, exist_ok=True)
    store = sqlite3.connect(folder / f"sentences-{name}.sqlite", timeout=60)
    store.execute("CREATE TABLE IF NOT EXISTS sentences (key PRIMARY KEY, vector)")
    return store


class _Encoder:
    """The mean of a sentence's token vectors, or its first token's if the model asks for that."""

    def __init__(self, name: str, device: str) -> None:
        try:
            from transformers import AutoModel, AutoTokenizer
        except ImportError as error:
            raise ReadError(
                "A model's features need the images extra, which serves sentences too. In zsda's "
                'source folder, run: pip install ".[images]". Or count words '
                "(--sentence-features words).",
                "sentence_features",
            ) from error
        try:
            self.model, loading = AutoModel.from_pretrained(
                name,
                use_safetensors=True,
                trust_remote_code=False,
                dtype="float32",
                output_loading_info=True,
            )
            if self.model.main_input_name != "input_ids":
                raise ValueError("It is not a model of text.")
            if any("pooler" not in key for key in loading["missing_keys"]):
                raise ValueError("Its files lack some of its weights.")
            self.model.to(device).eval()
            self.tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self.takes_first_token = _takes_first_token(name)
            self(["A trial.", "A longer trial, which needs padding."])
        except Exception as error:  # the hub, the file system and each architecture have their own
            cause = (str(error).strip() or type(error).__name__).splitlines()[0]
            raise ReadError(
                f"The model {name} cannot be used: {cause} Check the name and the network "
                "(--sentence-features also takes the folder of a downloaded copy).",
                "sentence_features",
            ) from error

    def __call__(self, sentences: list[str]) -> np.ndarray:
        import torch

        longest = min(self.tokenizer.model_max_length, _MOST_TOKENS)
        tokens = self.tokenizer(
            sentences, padding=True, truncation=True, max_length=longest, return_tensors="pt"
        ).to(self.model.device)
        with torch.inference_mode():
            states = self.model(**tokens).last_hidden_state
        # A sum will do for the mean, since the length is set to 1 afterwards.
        total = (states * tokens["attention_mask"][:, :, None]).sum(dim=1)
        pooled = states[:, 0] if self.takes_first_token else total
        return np.asarray(torch.nn.functional.normalize(pooled).cpu(), dtype=np.float32)


def _takes_first_token(name: str) -> bool:
    """What the model's sentence-transformers settings say, if it has any."""
    from transformers.utils import cached_file

    settings = {}
    with suppress(OSError):
        if path := cached_file(name, "1_Pooling/config.json"):
            settings = json.loads(Path(path).read_text())
    modes = {key for key, on in settings.items() if key.startswith("pooling_mode_") and on}
    if modes - {"pooling_mode_mean_tokens"} and modes != {"pooling_mode_cls_token"}:
        raise ValueError("It pools its tokens by neither their mean nor the first one.")
    return "pooling_mode_cls_token" in modes
