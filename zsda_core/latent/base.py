"""What all network estimators share: their settings, fitting, continuing and saving."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils import assert_all_finite, check_random_state, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from zsda_core.latent import settings
from zsda_core.latent.backend import Backend, choose_backend
from zsda_core.latent.batches import Sampler, Sources, validation_mask
from zsda_core.latent.likelihoods import Likelihood
from zsda_core.latent.network import Architecture, Network
from zsda_core.latent.records import Epoch, history_from_arrays, history_to_arrays
from zsda_core.latent.training import Checkpoint, Trainer
from zsda_core.preprocessing import Preprocessor
from zsda_core.validation import (
    DomainNames,
    check_choice,
    check_count,
    check_number,
    check_sample_domain,
    forget_fit,
    name_domains,
    source_rows,
)

_FLOATS = [np.float64, np.float32]

# Rows predicted at once, which bounds the memory of the activations.
_CHUNK = 4096


@dataclass(eq=False, repr=False, kw_only=True)
class NetworkEstimator(BaseEstimator, ABC):
    """A method's network under the shared training loop. A task mixin supplies the targets."""

    n_hidden: int | str = "auto"
    network: str = "auto"
    encoder_layers: int | str = "auto"
    dropout: float | str = "auto"
    max_epochs: int = 300
    learning_rate: float | str = "auto"
    batch_size: int | str = "auto"
    min_updates: int = 8
    validation_fraction: float = 0.2
    preprocessing: str = "auto"
    warm_start: bool = False
    device: str = "cpu"
    random_state: Any = None

    __metadata_request__fit: ClassVar = {"sample_domain": True, "groups": False}
    __metadata_request__predict: ClassVar = {"sample_domain": True}

    @abstractmethod
    def _build(self) -> Network:
        """The method's network for ``_architecture`` and ``_likelihood``, without weights."""

    @abstractmethod
    def _encode_targets(self, y: np.ndarray, continuing: bool) -> np.ndarray:
        """The sources' targets as the likelihood takes them. Sets ``_likelihood``."""

    @abstractmethod
    def _restore_likelihood(self, stored: dict[str, Any]) -> Likelihood: ...

    @abstractmethod
    def _expect(self, X: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """Class probabilities or mean targets for prepared rows: (n_outputs, n_rows)."""

    @abstractmethod
    def _decide(self, expectations: np.ndarray) -> np.ndarray:
        """Predictions, from expectations of shape (..., n_outputs)."""

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike | None = None,
        domain_names: DomainNames = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Train on the source rows, and keep the epoch that scores best on their validation split.

        Parameters
        ----------
        X : array or DataFrame of shape (n_rows, n_features)
        y : array of shape (n_rows,)
        sample_domain : array of int of shape (n_rows,), optional
            Each row's domain. Rows with a negative one are targets, and are never read.
        domain_names : dict or list, optional
            The name of each source's integer, recorded in ``source_domains_``.
        groups : array of shape (n_rows,), optional
            Rows with equal values stay on one side of the validation split.
        """
        trainer, sources = self._prepare(X, y, sample_domain, domain_names, groups)
        while len(trainer.checkpoint.history) <= self.max_epochs:
            trainer.run_epoch()
        self._adopt(trainer.checkpoint, sources)
        return self

    def iter_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike | None = None,
        domain_names: DomainNames = None,
        groups: ArrayLike | None = None,
    ) -> Iterator[Epoch]:
        """``fit``, yielding each epoch. After each, the estimator holds the best one so far."""
        trainer, sources = self._prepare(X, y, sample_domain, domain_names, groups)
        while len(trainer.checkpoint.history) <= self.max_epochs:
            self._adopt(trainer.run_epoch(), sources)
            yield self.history_[-1]

    def predict(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """A label or number per row. ``X`` is one domain, unless ``sample_domain`` groups it."""
        return self._decide(self._expectations(X, sample_domain))

    def latest(self) -> Self:
        """A frozen copy that predicts with the last epoch's weights, and not the best one's."""
        check_is_fitted(self)
        frozen = copy.copy(self)
        now, last = frozen._checkpoint, frozen._checkpoint.history[-1]
        if now.weights is now.best_weights and now.best_epoch != last.number:
            raise ValueError("A model file keeps the best epoch's weights alone, not the last's.")
        frozen._adopt(
            replace(
                now,
                best_epoch=last.number,
                best_score=last.validation_score,
                best_weights=now.weights,
            )
        )
        return frozen

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_checkpoint")

    def _prepare(
        self, X: Any, y: Any, sample_domain: Any, domain_names: DomainNames, groups: Any
    ) -> tuple[Trainer, Sources]:
        preset = self._preset()
        backend = choose_backend(self.device, bool(preset.channels))
        continuing = self.warm_start and self.__sklearn_is_fitted__()
        if not continuing:
            forget_fit(self)
            self.__dict__.pop("_checkpoint", None)
            self._seed = int(check_random_state(self._entropy()).randint(2**31))
        sources = self._read_sources(X, y, sample_domain, domain_names, groups, continuing)
        architecture = self._design(preset)
        if continuing and architecture != self._architecture:
            raise ValueError(
                "warm_start cannot continue with another size or kind of network. Restore those "
                "settings, or set warm_start=False."
            )
        self._architecture: Architecture = architecture
        network = self._build()
        if continuing:
            start = self._checkpoint
        else:
            weights = network.initial_weights(np.random.default_rng([self._seed, 2]))
            start = Checkpoint([], weights, 0, np.nan, weights)
        sampler = Sampler(sources, preset.batch_size, self.min_updates, network.in_sets)
        rate = preset.learning_rate
        return Trainer(network, backend, sources, sampler, rate, self._seed, start), sources

    def _entropy(self) -> Any:
        # For None, scikit-learn would draw from NumPy's global generator.
        return np.random.RandomState() if self.random_state is None else self.random_state

    def _preset(self) -> settings.Preset:
        """Check the settings, and resolve those that are "auto"."""
        check_choice("network", self.network, ("auto", *settings.PRESETS))
        check_count("max_epochs", self.max_epochs, least=0)
        check_count("min_updates", self.min_updates)
        check_number("validation_fraction", self.validation_fraction, below=1)
        name = self._auto_network() if self.network == "auto" else self.network
        regression = name == "paper" and not is_classifier(self)
        preset = settings.PAPER_REGRESSION if regression else settings.PRESETS[name]
        return settings.adjusted(preset, self.get_params())

    def _auto_network(self) -> str:
        return "paper"

    def _design(self, preset: settings.Preset) -> Architecture:
        return Architecture(
            n_features=self.n_features_in_,
            n_domains=len(self.source_domains_),
            hidden=(preset.n_hidden,) * preset.n_layers,
            encoder=(preset.n_hidden,) * preset.encoder_layers,
            channels=preset.channels,
            dropout=preset.dropout,
        )

    def _read_sources(
        self, X: Any, y: Any, sample_domain: Any, names: DomainNames, groups: Any, continuing: bool
    ) -> Sources:
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        X = validate_data(self, X, dtype=_FLOATS, ensure_all_finite=False, reset=not continuing)
        codes = check_sample_domain(sample_domain, len(X))
        is_source = source_rows(codes)
        y = _one_per_row("y", column_or_1d(y, warn=True), is_source)
        groups = None if groups is None else _one_per_row("groups", groups, is_source)
        X = X if is_source.all() else X[is_source]
        assert_all_finite(X, input_name="X")
        source_codes, domain = np.unique(codes[is_source], return_inverse=True)
        if not continuing:
            self.source_domains_ = name_domains(source_codes, names)
            self.preprocessor_ = Preprocessor.fit(self.preprocessing, X)
        elif self.preprocessing not in ("auto", self.preprocessor_.kind):
            raise ValueError(
                f"warm_start cannot change the preprocessing from {self.preprocessor_.kind}. "
                "Restore that setting, or set warm_start=False."
            )
        elif len(source_codes) != len(self.source_domains_) or (
            names is not None and name_domains(source_codes, names) != self.source_domains_
        ):
            raise ValueError(
                "warm_start cannot continue on other source domains than "
                f"{', '.join(self.source_domains_[:20])}. Give those, or set warm_start=False."
            )
        y = self._encode_targets(y, continuing)
        held_back = validation_mask(
            domain,
            y if is_classifier(self) else None,
            groups,
            self.validation_fraction,
            np.random.default_rng([self._seed, 0]),
        )
        X = np.ascontiguousarray(self.preprocessor_.transform(X), dtype=np.float32)
        return Sources(X, y, domain, held_back)

    def _adopt(self, checkpoint: Checkpoint, sources: Sources | None = None) -> None:
        self._checkpoint: Checkpoint = checkpoint
        self.history_ = checkpoint.history
        self.best_epoch_, self.validation_score_ = checkpoint.best_epoch, checkpoint.best_score

    def _backend(self) -> Backend:
        return choose_backend(self.device, bool(self._architecture.channels))

    def _fitted_network(self) -> Any:
        return self._build().bind(self._backend(), self._checkpoint.best_weights)

    def _read(self, X: ArrayLike) -> np.ndarray:
        """New rows, checked and preprocessed."""
        if not self._is_ready(X):
            check_is_fitted(self)
            X = validate_data(self, X, dtype=_FLOATS, reset=False)
        return self.preprocessor_.transform(np.asarray(X))

    def _is_ready(self, X: Any) -> bool:
        """Whether scikit-learn's checks, which cost half a forward pass, would pass X as it is."""
        return (
            self.__sklearn_is_fitted__()
            and not hasattr(self, "feature_names_in_")
            and type(X) is np.ndarray
            and X.dtype in _FLOATS
            and X.shape[1:] == (self.n_features_in_,)
            and len(X) > 0
            and bool(np.isfinite(X).all())
        )

    def _expectations(self, X: ArrayLike, sample_domain: ArrayLike | None) -> np.ndarray:
        rows = self._read(X)
        return self._expect(rows, check_sample_domain(sample_domain, len(rows))).T

    def _state(self) -> dict[str, Any]:
        return {
            "architecture": asdict(self._architecture),
            "likelihood": asdict(self._likelihood),
            "weights": self._checkpoint.best_weights,
            "seed": self._seed,
            "best_epoch": self.best_epoch_,
            "validation_score": np.array([self.validation_score_]),
            "history": history_to_arrays(self.history_),
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self._architecture = Architecture.from_dict(state["architecture"])
        self._likelihood: Likelihood = self._restore_likelihood(state["likelihood"])
        self._seed, best_epoch = state["seed"], state["best_epoch"]
        check_count("seed", self._seed, least=0)
        check_count("best_epoch", best_epoch, least=0)
        weights, history = state["weights"], history_from_arrays(state["history"])
        if weights.dtype != np.float32 or not np.isfinite(weights).all():
            raise ValueError("the weights are not finite float32 numbers")
        sizes = self._architecture.n_features, self._architecture.n_domains
        if sizes != (self.n_features_in_, len(self.source_domains_)) or best_epoch >= len(history):
            raise ValueError("the features, domains or epochs are miscounted")
        score = float(state["validation_score"][0])
        self._adopt(Checkpoint(history, weights, best_epoch, score, weights))
        self._fitted_network()


def in_chunks(X: np.ndarray) -> list[np.ndarray]:
    return [X[start : start + _CHUNK] for start in range(0, len(X), _CHUNK)]


def _one_per_row(name: str, values: ArrayLike, is_source: np.ndarray) -> np.ndarray:
    """The sources' entries of an array that must have one for every row."""
    array = np.asarray(values)
    if array.shape != is_source.shape:
        raise ValueError(
            f"{name} has shape {array.shape}, but X has {len(is_source)} rows: give one per row."
        )
    return array[is_source]
