"""The estimator around a method's network. It calls on a module for each job.

``settings`` checks the parameters, ``rows`` and ``targets`` prepare the data, ``training`` runs the
epochs, ``warm_start`` guards a continued run, and ``stored`` reads and writes a model file's part.
"""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin, is_regressor
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data
from torch import Generator, Tensor, nn

from zsda_core.encoding.scaling import Preprocessor
from zsda_core.fitting import FLOATS, TrainingData, read_training_data
from zsda_core.nn import settings, stored, targets, warm_start
from zsda_core.nn.architecture import Architecture
from zsda_core.nn.batches import Sampler
from zsda_core.nn.devices import tensor_for, to_array, usable_device
from zsda_core.nn.history import Epoch
from zsda_core.nn.likelihoods import Categorical, Likelihood
from zsda_core.nn.network import Network
from zsda_core.nn.own_module import OwnModule
from zsda_core.nn.rows import TrainingRows, finite_rows, for_training, split_sources
from zsda_core.nn.training import Assessment, Checkpoint, Trainer
from zsda_core.raw_frames import as_features
from zsda_core.validation import DomainNames, check_count, domain_codes, forget_fit


@dataclass(eq=False, repr=False, kw_only=True)
class NetworkEstimator(TransformerMixin, BaseEstimator, ABC):
    """A method's network under the shared training loop. A regressor adds ``scale_targets``."""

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
    __metadata_request__transform: ClassVar = {"sample_domain": True}
    _architecture_class: ClassVar[type[Architecture]] = Architecture
    # What network="auto" stands for.
    _usual_network: ClassVar[str] = "paper"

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
        """As ``fit``, yielding each ``Epoch``. After each, the estimator holds the best so far."""
        trainer, rows = self._prepare(X, y, sample_domain, domain_names, groups)
        while len(trainer.history) <= self.max_epochs:
            trainer.run_epoch()
            self._adopt(trainer.checkpoint(), rows)
            yield self.history_[-1]

    def transform(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray:
        """h(x): the features that the last layer reads, of shape (n_rows, n_hidden).

        With FiLM they depend on z, for which each domain's posterior mean is taken.
        """
        return self._apply(self._represent, X, sample_domain)

    def fit_transform(self, X: ArrayLike, y: Any = None, **fit_params: Any) -> np.ndarray:
        """``fit``, and then ``transform`` with the same ``sample_domain``."""
        return self.fit(X, y, **fit_params).transform(X, fit_params.get("sample_domain"))

    def latest(self) -> Self:
        """A frozen copy at the last epoch, where the estimator itself holds the best one."""
        check_is_fitted(self)
        frozen = copy.copy(self)
        frozen._adopt(frozen._checkpoint.at_last_epoch())
        return frozen

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "module_")

    def _prepare(
        self, X: Any, y: Any, sample_domain: Any, domain_names: DomainNames, groups: Any
    ) -> tuple[Trainer, TrainingRows]:
        preset = settings.resolve(vars(self), self._chosen_network(), is_regressor(self))
        device = usable_device(self.device)
        is_new = not (self.warm_start and self.__sklearn_is_fitted__())
        if is_new:
            forget_fit(self)
        checks = {"dtype": FLOATS, "ensure_all_finite": False, "reset": is_new}
        data = read_training_data(self, X, y, sample_domain, domain_names, **checks)
        X_source = finite_rows(data.X, data.source)
        if is_new:
            self._describe(data, X_source, preset)
        else:
            warm_start.check_same_data(self, data, are_named=domain_names is not None)
            warm_start.check_same_layers(self._architecture, self._design(preset))

        network = self._untrained().to(device)
        rows = TrainingRows(
            for_training(X_source, self.preprocessor_),
            targets.encode_targets(data.labels, self._likelihood),
            *split_sources(data, groups, self.validation_fraction, self._seed),
            X_target=self._target_rows(data) if network.reads_target else None,
        )
        rows = self._adapted(rows, data)
        if is_new:
            self._start(network, rows)
        sampler = Sampler(rows, preset.batch_size, self.min_updates, network.in_sets, device)
        assess, start = self._assessor(rows), None if is_new else self._checkpoint
        rate, decay = preset.learning_rate, preset.weight_prior / len(sampler.rows)
        return Trainer(network, sampler, assess, rate, self._seed, start, decay), rows

    def _describe(self, data: TrainingData, X_source: np.ndarray, preset: settings.Preset) -> None:
        """Settle all that a continued run keeps: the seed, the scalings and the network's sizes."""
        # For None, scikit-learn would draw from NumPy's global generator.
        entropy = np.random.RandomState() if self.random_state is None else self.random_state
        self._seed = int(check_random_state(entropy).randint(2**31))
        self.n_features_in_: int = data.X.shape[1]
        self.source_domains_: list[str] = data.source_domains
        if data.classes is not None:
            self.classes_: np.ndarray = data.classes
        self.preprocessor_: Preprocessor = Preprocessor.fit_for_network(
            self.preprocessing, X_source
        )
        scale_targets = getattr(self, "scale_targets", False)
        self._likelihood: Likelihood = targets.fit_likelihood(data, scale_targets)
        self._architecture: Architecture = self._design(preset)
        settings.check_weights(self._architecture.count_weights(self._likelihood.n_outputs))

    def _chosen_network(self) -> str | nn.Module:
        """``network``, with "auto" resolved."""
        return self._usual_network if self.network == "auto" else self.network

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

    def _adapted(self, rows: TrainingRows, data: TrainingData) -> TrainingRows:
        """The rows to train on, where a method treats each domain's in its own way."""
        return rows

    def _target_rows(self, data: TrainingData) -> np.ndarray | None:
        if len(data.target) == 0:
            raise ValueError(
                f"{type(self).__name__} adapts to target rows, and there is none. Choose a target "
                "domain, whose rows have a negative sample_domain."
            )
        return for_training(finite_rows(data.X, data.target), self.preprocessor_)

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
        table = validate_data(self, as_features(self, X), dtype=FLOATS, reset=False)
        network = self._for_float64 if table.dtype == np.float64 else self.module_
        return network, tensor_for(network, self.preprocessor_.transform(table))

    def _expectations(self, X: ArrayLike, sample_domain: ArrayLike | None) -> np.ndarray:
        return self._apply(self._expect, X, sample_domain)

    def _apply(
        self, function: Callable[..., Tensor], X: ArrayLike, sample_domain: ArrayLike | None
    ) -> np.ndarray:
        network, x = self._read(X)
        return to_array(function(network, x, domain_codes(sample_domain, len(x))))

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
        self._likelihood, self._seed = self._stored_likelihood(state), state["seed"]
        check_count("seed", self._seed, least=0)
        if not self._architecture.own:
            stored.check_shapes(checkpoint.weights, self._untrained)
        self._adopt(checkpoint)

    def _stored_likelihood(self, state: dict[str, Any]) -> Likelihood:
        if is_regressor(self):
            return targets.stored_gaussian(state["likelihood"])
        return Categorical(len(self.classes_))

    def _hand_back_weights(self) -> None:
        """Put the trained weights into the user's own modules, of which ``fit`` trains copies."""
        for part in self.module_.modules():
            if isinstance(part, OwnModule):
                self.get_params()[part.name].load_state_dict(part.module.state_dict())
