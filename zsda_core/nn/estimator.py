"""What all network estimators share: their settings, fitting, continuing and saving."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin, is_classifier
from sklearn.utils import assert_all_finite, check_random_state, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data
from torch import Generator, Tensor, nn

from zsda_core.encoding.scaling import Preprocessor
from zsda_core.nn import settings, stored
from zsda_core.nn.architecture import Architecture
from zsda_core.nn.batches import Sampler
from zsda_core.nn.devices import tensor_for, to_array, usable_device
from zsda_core.nn.history import Epoch
from zsda_core.nn.likelihoods import Likelihood
from zsda_core.nn.network import Network
from zsda_core.nn.own_module import OwnModule
from zsda_core.nn.rows import TrainingRows, validation_mask
from zsda_core.nn.training import Assessment, Checkpoint, Trainer
from zsda_core.validation import (
    DomainNames,
    check_choice,
    check_count,
    check_number,
    check_sample_domain,
    forget_fit,
    name_domains,
    source_rows,
    warn_of_unmarked_targets,
)

_FLOATS = [np.float64, np.float32]


@dataclass(eq=False, repr=False, kw_only=True)
class NetworkEstimator(TransformerMixin, BaseEstimator, ABC):
    """A method's network under the shared training loop. A task mixin supplies the targets."""

    n_hidden: int | str = "auto"
    network: str | nn.Module = "auto"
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
    __metadata_request__transform: ClassVar = {"sample_domain": True}
    _architecture_class: ClassVar[type[Architecture]] = Architecture

    @abstractmethod
    def _build(self, generator: Generator) -> Network:
        """The method's untrained network, for ``_architecture`` and ``_likelihood``."""

    @abstractmethod
    def _assessor(self, rows: TrainingRows) -> Callable[[Any], Assessment]:
        """The function that scores the network on the validation rows after each epoch."""

    @abstractmethod
    def _expect(self, network: Any, x: Tensor, codes: np.ndarray) -> Tensor:
        """Class probabilities or mean targets for rows and their domains: (n_rows, n_outputs)."""

    @abstractmethod
    def _represent(self, network: Any, x: Tensor, codes: np.ndarray) -> Tensor:
        """h(x) for rows and their domains."""

    @abstractmethod
    def _encode_targets(self, y: np.ndarray, continuing: bool) -> np.ndarray:
        """The sources' targets as the likelihood takes them. Sets ``_likelihood``."""

    @abstractmethod
    def _restore_likelihood(self, stored: dict[str, Any]) -> Likelihood: ...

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

        Returns
        -------
        self
        """
        trainer, rows = self._prepare(X, y, sample_domain, domain_names, groups)
        while len(trainer.history) <= self.max_epochs:
            trainer.run_epoch()
        self._adopt(trainer.checkpoint(), rows)
        return self

    def iter_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike | None = None,
        domain_names: DomainNames = None,
        groups: ArrayLike | None = None,
    ) -> Iterator[Epoch]:
        """As ``fit``, an epoch at a time. After each, the estimator holds the best one so far.

        Yields
        ------
        Epoch
        """
        trainer, rows = self._prepare(X, y, sample_domain, domain_names, groups)
        while len(trainer.history) <= self.max_epochs:
            trainer.run_epoch()
            self._adopt(trainer.checkpoint(), rows)
            yield self.history_[-1]

    def predict(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """Predict each row. ``X`` is one domain, unless ``sample_domain`` groups it.

        Returns
        -------
        array of shape (n_rows,)
            One of ``classes_``, or a number in the targets' own unit.
        """
        return self._decide(self._apply(self._expect, X, sample_domain))

    def transform(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """h(x): the features that the last layer reads.

        With FiLM they depend on z, for which each domain's posterior mean is taken.

        Returns
        -------
        array of shape (n_rows, n_hidden)
        """
        return self._apply(self._represent, X, sample_domain)

    def fit_transform(self, X: ArrayLike, y: ArrayLike, **fit_params: Any) -> np.ndarray:
        """``fit``, and then ``transform`` with the same ``sample_domain``."""
        return self.fit(X, y, **fit_params).transform(X, fit_params.get("sample_domain"))

    def latest(self) -> Self:
        """The model at the last epoch, where the estimator itself holds the best one.

        Returns
        -------
        estimator
            A frozen copy.
        """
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
        return hasattr(self, "module_")

    def _prepare(
        self, X: Any, y: Any, sample_domain: Any, domain_names: DomainNames, groups: Any
    ) -> tuple[Trainer, TrainingRows]:
        preset, device = self._preset(), usable_device(self.device)
        continuing = self.warm_start and self.__sklearn_is_fitted__()
        if not continuing:
            forget_fit(self)
            self._seed = int(check_random_state(self._entropy()).randint(2**31))
        table, is_source, rows = self._read_sources(
            X, y, sample_domain, domain_names, groups, continuing
        )
        architecture = self._design(preset)
        n_outputs = self._likelihood.n_outputs * getattr(architecture, "n_latent", 1)
        settings.check_weights(architecture.count_weights(n_outputs))
        if not continuing:
            self._architecture: Architecture = architecture
        elif not self._architecture.is_like(architecture):
            raise ValueError(
                "warm_start cannot continue with another size or kind of network. Restore those "
                "settings, or set warm_start=False."
            )
        network = self._untrained().to(device)
        if not continuing:
            self._start(network, rows)
        if network.reads_target:
            rows = replace(rows, X_target=self._read_target(table[~is_source]))
        sampler = Sampler(rows, preset.batch_size, self.min_updates, network.in_sets, device)
        assess, start = self._assessor(rows), self._checkpoint if continuing else None
        rate, decay = preset.learning_rate, preset.weight_prior / len(sampler.rows)
        return Trainer(network, sampler, assess, rate, self._seed, start, decay), rows

    def _entropy(self) -> Any:
        # For None, scikit-learn would draw from NumPy's global generator.
        return np.random.RandomState() if self.random_state is None else self.random_state

    def _preset(self) -> settings.Preset:
        """Check the settings, and resolve those that are "auto"."""
        check_count("max_epochs", self.max_epochs, least=0)
        check_count("min_updates", self.min_updates, most=settings.MOST_UPDATES)
        check_number("validation_fraction", self.validation_fraction, below=1)
        network = self._chosen_network()
        name = "paper" if isinstance(network, nn.Module) else network
        check_choice("network, unless it is a torch module,", name, ("auto", *settings.PRESETS))
        regression = name == "paper" and not is_classifier(self)
        preset = settings.PAPER_REGRESSION if regression else settings.PRESETS[name]
        return settings.adjusted(preset, self.get_params())

    def _chosen_network(self) -> str | nn.Module:
        """``network``, with "auto" resolved."""
        return "paper" if self.network == "auto" else self.network

    def _own_modules(self) -> dict[str, nn.Module]:
        """Copies of the user's modules, by parameter: later changes to them change no model."""
        params = self.get_params()
        return copy.deepcopy({k: v for k, v in params.items() if isinstance(v, nn.Module)})

    def _design(self, preset: settings.Preset) -> Architecture:
        return Architecture(
            n_features=self.n_features_in_,
            n_domains=len(self.source_domains_),
            hidden=(preset.n_hidden,) * preset.n_layers,
            encoder=(preset.n_hidden,) * preset.encoder_layers,
            channels=preset.channels,
            dropout=preset.dropout,
            own=self._own_modules(),
        )

    def _untrained(self) -> Network:
        return self._build(Generator().manual_seed(self._seed))

    def _start(self, network: Any, rows: TrainingRows) -> None:
        """Adjust a fresh network's weights to the rows, where a method needs that."""

    def _read_sources(
        self, X: Any, y: Any, sample_domain: Any, names: DomainNames, groups: Any, continuing: bool
    ) -> tuple[np.ndarray, np.ndarray, TrainingRows]:
        """All the rows as an array, the mask of the sources' among them, and those made ready."""
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        table = validate_data(self, X, dtype=_FLOATS, ensure_all_finite=False, reset=not continuing)
        codes = check_sample_domain(sample_domain, len(table))
        is_source = source_rows(codes)
        y = _one_per_row("y", column_or_1d(y, warn=True), is_source)
        groups = None if groups is None else _one_per_row("groups", groups, is_source)
        X = table if is_source.all() else table[is_source]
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
        if is_classifier(self):
            warn_of_unmarked_targets(y, sample_domain)
        y = self._encode_targets(y, continuing)
        held_back = validation_mask(
            domain,
            y if is_classifier(self) else None,
            groups,
            self.validation_fraction,
            np.random.default_rng([self._seed, 0]),
        )
        return table, is_source, TrainingRows(self._for_training(X), y, domain, held_back)

    def _read_target(self, X: np.ndarray) -> np.ndarray:
        if len(X) == 0:
            raise ValueError(
                f"{type(self).__name__} adapts to target rows, and there is none. Choose a target "
                "domain, whose rows have a negative sample_domain."
            )
        assert_all_finite(X, input_name="X")
        return self._for_training(X)

    def _for_training(self, X: np.ndarray) -> np.ndarray:
        return np.require(self.preprocessor_.transform(X), np.float32, ["C", "W"])

    def _adopt(self, checkpoint: Checkpoint, rows: TrainingRows | None = None) -> None:
        """Predict with the checkpoint's best weights from now on."""
        same = self.__sklearn_is_fitted__() and (
            self._checkpoint.best_weights is checkpoint.best_weights
        )
        self._checkpoint: Checkpoint = checkpoint
        self.history_ = checkpoint.history
        self.best_epoch_, self.validation_score_ = checkpoint.best_epoch, checkpoint.best_score
        if not same:
            self._take_best_weights(rows)

    def _take_best_weights(self, rows: TrainingRows | None) -> None:
        """Build new modules, since copies of the estimator still predict with the old ones."""
        self.module_ = self._for_float64 = self._trained(torch.float32)
        # Convolutions and GPUs are slow in float64, and a user's module may not run in it.
        architecture = self._architecture
        if self.device == "cpu" and not architecture.channels and not architecture.own:
            self._for_float64 = self._trained(torch.float64)

    def _trained(self, precision: torch.dtype) -> Any:
        network = self._untrained()
        network.load_state_dict(self._checkpoint.best_weights)
        return network.to(self.device, precision).eval().requires_grad_(False)

    def _read(self, X: ArrayLike) -> tuple[Any, Tensor]:
        """The network that predicts in these rows' own precision, and the rows as it takes them."""
        check_is_fitted(self)
        table = validate_data(self, X, dtype=_FLOATS, reset=False)
        network = self._for_float64 if table.dtype == np.float64 else self.module_
        return network, tensor_for(network, self.preprocessor_.transform(table))

    def _apply(
        self, function: Callable[..., Tensor], X: ArrayLike, sample_domain: ArrayLike | None
    ) -> np.ndarray:
        network, x = self._read(X)
        return to_array(function(network, x, check_sample_domain(sample_domain, len(x))))

    def _state(self) -> dict[str, Any]:
        return {
            "architecture": self._architecture.sizes(),
            "likelihood": asdict(self._likelihood),
            "seed": self._seed,
            **stored.checkpoint_to_state(self._checkpoint),
        }

    def _restore(self, state: dict[str, Any]) -> None:
        checkpoint = stored.checkpoint_from_state(state)
        self._architecture = self._architecture_class.from_sizes(
            state["architecture"], self._own_modules(), most=len(checkpoint.weights)
        )
        sizes = self._architecture.n_features, self._architecture.n_domains
        if sizes != (self.n_features_in_, len(self.source_domains_)):
            raise ValueError("the features or domains are miscounted")
        self._likelihood: Likelihood = self._restore_likelihood(state["likelihood"])
        self._seed = state["seed"]
        check_count("seed", self._seed, least=0)
        if not self._architecture.own:
            stored.check_shapes(checkpoint.weights, self._untrained)
        self._adopt(checkpoint)

    def _hand_back_weights(self) -> None:
        """Put the trained weights into the user's own modules, of which ``fit`` trains copies."""
        for part in self.module_.modules():
            if isinstance(part, OwnModule):
                self.get_params()[part.name].load_state_dict(part.module.state_dict())


def _one_per_row(name: str, values: ArrayLike, is_source: np.ndarray) -> np.ndarray:
    """The sources' entries of an array that must have one for every row."""
    array = np.asarray(values)
    if array.shape != is_source.shape:
        raise ValueError(
            f"{name} has shape {array.shape}, but X has {len(is_source)} rows: give one per row."
        )
    return array[is_source]
