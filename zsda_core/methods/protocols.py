"""What a fitted model can do, as types, and the questions that tell them apart.

After ``if has_steps(model):``, mypy knows that ``model.steps_`` exists. The answer comes from the
entry of the model's class, so another library's estimator with such an attribute does not pass.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeGuard

from zsda_core.methods.built_in import entry_of, offers

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike
    from torch import nn

    from zsda_core.encoding.scaling import Preprocessor
    from zsda_core.latent.posterior import Posterior
    from zsda_core.latent.predictor import DomainPredictor
    from zsda_core.nn.history import Epoch
    from zsda_core.subspace.recognition import Subspace
    from zsda_core.subspace.steps import Step


class Model(Protocol):
    """What every method's estimator is: one of ours, or another library's in an adapter."""

    n_features_in_: int
    source_domains_: list[str]
    preprocessor_: Preprocessor

    def fit(self, *args: Any, **kwargs: Any) -> Self: ...
    def predict(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray: ...
    def get_params(self) -> dict[str, Any]: ...


class ProbabilityModel(Model, Protocol):
    """A classifier that gives a probability for each of its classes."""

    classes_: np.ndarray

    def predict_proba(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray: ...


class SavableModel(Model, Protocol):
    """One that a model file can hold. ``model_files.py`` describes the two methods."""

    def _state(self) -> dict[str, Any]: ...
    def _restore(self, state: dict[str, Any]) -> None: ...


class EpochModel(Model, Protocol):
    """A network, which is trained an epoch at a time and keeps its best."""

    network: str | nn.Module
    max_epochs: int
    validation_fraction: float
    random_state: Any
    history_: list[Epoch]
    best_epoch_: int
    validation_score_: float

    def iter_fit(self, *args: Any, **kwargs: Any) -> Iterator[Epoch]: ...
    def transform(self, X: ArrayLike, sample_domain: ArrayLike | None = None) -> np.ndarray: ...
    def latest(self) -> Self: ...
    def _chosen_network(self) -> str | nn.Module: ...
    def _own_modules(self) -> dict[str, nn.Module]: ...
    def _hand_back_weights(self) -> None: ...


class VectorModel(EpochModel, Protocol):
    """A network that describes each domain by a vector."""

    n_latent: int
    source_posterior_: Posterior

    def posterior(self, X: ArrayLike, y: ArrayLike | None = None) -> Posterior: ...
    def subset_posteriors(self, X: ArrayLike, subsets: ArrayLike) -> Posterior: ...
    def adapt(self, X: ArrayLike, y: ArrayLike | None = None) -> DomainPredictor: ...
    def at(self, z: ArrayLike) -> DomainPredictor: ...
    def predict_at(self, X: ArrayLike, Z: ArrayLike, proba: bool = False) -> np.ndarray: ...


class SubspaceModel(ProbabilityModel, Protocol):
    """A classifier by the nearest class mean in a subspace."""

    n_components: int
    centring_: str
    subspace_: Subspace

    @property
    def n_components_(self) -> int: ...
    @property
    def components_(self) -> np.ndarray: ...
    @property
    def eigenvalues_(self) -> np.ndarray: ...
    def transform(self, X: ArrayLike) -> np.ndarray: ...


class SteppedModel(SubspaceModel, Protocol):
    """CAPLS: a subspace that is refitted in steps, from any of which a run can branch."""

    n_iter: int
    selection: str
    projection: str
    labelling: str
    steps_: list[Step]
    branched_at_: int | None

    @property
    def corrections_(self) -> dict[int, Any]: ...
    @property
    def banned_(self) -> list[int]: ...
    def iter_fit(self, *args: Any, **kwargs: Any) -> Iterator[Step]: ...

    def iter_branch(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_domain: ArrayLike,
        *,
        step: int,
        corrections: Mapping[int, Any] | None = None,
        banned: Iterable[int] | None = None,
        **params: Any,
    ) -> tuple[Self, Iterator[Step]]: ...


def has_probabilities(model: object) -> TypeGuard[ProbabilityModel]:
    """Another library's classifier passes too, since these are scikit-learn's own names."""
    return hasattr(model, "predict_proba") and hasattr(model, "classes_")


def can_be_saved(model: object) -> TypeGuard[SavableModel]:
    return all("model file" in offers(each) for each in members_of(model))


def members_of(model: object) -> list[Any]:
    """The model itself and, if it is an average or the advice's, all the models inside it."""
    inside = getattr(model, "models", []) if entry_of(model) else []
    return [model, *(member for each in inside for member in members_of(each))]


def holds_training_rows(model: object) -> bool:
    return any(entry and entry.holds_rows for entry in map(entry_of, members_of(model)))


def rows_notice(model: object) -> str | None:
    """What to tell someone who saves this model, if its file holds training rows."""
    if not holds_training_rows(model):
        return None
    return "The model file holds training rows and their labels. Share it only as you would them."


def has_epochs(model: object) -> TypeGuard[EpochModel]:
    return "epochs" in offers(model)


def has_vectors(model: object) -> TypeGuard[VectorModel]:
    return "domain vectors" in offers(model)


def has_label_vectors(model: object) -> TypeGuard[VectorModel]:
    """Whether ``source_posterior_`` is learned from labels, and cannot be inferred from rows."""
    return "label vectors" in offers(model)


def has_subspace(model: object) -> TypeGuard[SubspaceModel]:
    return "subspace" in offers(model)


def has_steps(model: object) -> TypeGuard[SteppedModel]:
    return "steps" in offers(model)
