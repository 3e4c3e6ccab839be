"""A visitor's model file: checked, opened, and given a baseline to stand beside."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from zsda_core.experiments import latent_baseline
from zsda_core.experiments.later_rows import check_same_encoding
from zsda_core.experiments.split import Split
from zsda_core.methods.protocols import VectorModel
from zsda_core.views.cache import key_of
from zsda_core.views.phrases import plain
from zsda_core.views.vectors import model_limits
from zsda_core.views.vectors.training import Models, most_epochs


@dataclass(frozen=True, eq=False)
class UploadedModel:
    """``digest`` is the hash of the file's content."""

    model: VectorModel
    digest: str
    file_name: str

    @classmethod
    def open(cls, content: bytes, file_name: str, is_public: bool) -> Self:
        model = model_limits.open_model(content, is_public)
        return cls(model, hashlib.sha256(content).hexdigest(), file_name)

    @property
    def fingerprint(self) -> tuple[str, str]:
        return self.digest, self.file_name

    def check_suits(self, split: Split, is_public: bool) -> None:
        """Raise ValueError unless this server can run the model on these data."""
        latent_baseline.check_suits(self.model, split.data)
        check_same_encoding(self.model, split.data)
        if is_public and self.model.network == "conv":
            raise ValueError("This server does not run convolutional networks.")


def with_baseline(upload: UploadedModel, split: Split, is_public: bool) -> Iterator[Models | None]:
    """None after each epoch of the baseline's training, and at last the pair."""
    most_units = model_limits.MOST_UNITS if is_public else 4096
    trial = latent_baseline.baseline_for(upload.model, split, most_units, most_epochs(is_public))
    baseline = yield from trial.fit_yielding(None)
    remark = f"Your uploaded model, {plain(upload.file_name)}"
    yield Models(upload.model, baseline, key_of([upload.digest, split]), remark=remark)
