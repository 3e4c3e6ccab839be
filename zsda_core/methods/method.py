"""What a method is: its estimators, what it may see of the target, and what it offers."""

from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, get_args

from zsda_core.task import Task

# What a method may see of the target domain while it is fitted.
Setting = Literal["nothing", "unlabelled rows", "some labels"]

# What a fitted model offers beside predictions:
#   "epochs"          iter_fit, max_epochs, history_ and validation_score_
#   "domain vectors"  posterior, adapt and at
#   "label vectors"   source_posterior_ is learned from labels, and cannot be inferred from rows
#   "subspace"        subspace_ and n_components
#   "steps"           iter_fit, n_iter, steps_ and branch
#   "model file"      save_model takes it
Offer = Literal["epochs", "domain vectors", "label vectors", "subspace", "steps", "model file"]

# By class. Any other class of ours offers a model file alone.
_OFFERS: dict[str, set[Offer]] = {
    "LatentDomainClassifier": {"epochs", "domain vectors"},
    "LatentDomainRegressor": {"epochs", "domain vectors"},
    "MixedDomainClassifier": {"epochs", "domain vectors", "label vectors"},
    "MixedDomainRegressor": {"epochs", "domain vectors", "label vectors"},
    "BaselineClassifier": {"epochs"},
    "BaselineRegressor": {"epochs"},
    "CCSAClassifier": {"epochs"},
    "CCSARegressor": {"epochs"},
    "CrossGradClassifier": {"epochs"},
    "CrossGradRegressor": {"epochs"},
    "DANNClassifier": {"epochs"},
    "DANNRegressor": {"epochs"},
    "CAPLS": {"subspace", "steps"},
    "SLPP": {"subspace"},
    "SLPPClassifier": {"subspace"},
    "LDAClassifier": {"subspace"},
    "PaperLDAClassifier": {"subspace"},
    "BiDiLELClassifier": {"subspace"},
}

# These hold another library's objects, which only a pickle could store.
_WITHOUT_FILE = {
    f"{name}{task}"
    for name in (
        "Constant",
        "Boosting",
        "Importance",
        "LabelShift",
        "Coral",
        "Alignment",
        "Transport",
    )
    for task in ("Classifier", "Regressor")
}


@dataclass(frozen=True)
class Method:
    """An estimator class per task, the parameters that make it this method, and its yardstick.

    ``module`` is relative to ``zsda_core``. ``baseline`` names the method that it is shown beside.
    ``assumes`` is a sentence on when it can work. One that ``adapts`` uses a new domain's rows.
    """

    label: str
    sees: Setting
    module: str
    classifier: str | None
    regressor: str | None = None
    params: dict[str, Any] = field(default_factory=dict)
    baseline: str | None = None
    assumes: str = ""
    adapts: bool = True

    @property
    def offers(self) -> set[Offer]:
        return offers_of_class(self.classifier or self.regressor)

    @property
    def convolves(self) -> bool:
        return self.params.get("network") == "conv"

    @property
    def is_random(self) -> bool:
        """Whether another seed may give another model."""
        return "epochs" in self.offers

    @property
    def own_modules(self) -> dict[str, Any]:
        """The user's torch modules, by parameter."""
        return {}

    def supports(self, task: Task) -> bool:
        return self._class_name(task) is not None

    def settings(self, task: Task, seed: int = 0, /, **params: Any) -> dict[str, Any]:
        """Every parameter that can be set, with its value under ``params``."""
        return dict(self._configured(task, seed, params).get_params())

    def build(self, task: Task, seed: int = 0, /, **params: Any) -> Any:
        """An unfitted estimator. ``params`` override the method's own."""
        return self._configured(task, seed, params)

    def _configured(self, task: Task, seed: int, params: dict[str, Any]) -> Any:
        if task not in get_args(Task):
            raise ValueError(f"task must be classification or regression; got {task!r}.")
        if not self.supports(task):
            raise ValueError(
                f"{self.label} needs classes, and these labels are numbers to regress."
                if task == "regression"
                else f"{self.label} predicts numbers, and these labels are classes."
            )
        estimator = self._unset(task)
        seeds = dict.fromkeys(open_seeds(estimator), seed)
        return estimator.set_params(**seeds | self.params | params)

    def _unset(self, task: Task) -> Any:
        return getattr(import_module(f"zsda_core.{self.module}"), str(self._class_name(task)))()

    def _class_name(self, task: Task) -> str | None:
        return self.classifier if task == "classification" else self.regressor


@dataclass(frozen=True, kw_only=True)
class OwnMethod(Method):
    """A user's estimator as a method. ``file`` is the one that registered it, if any.

    One from another library is ``adapted``: it is fitted through ``baselines.adapters``.
    """

    estimator: Any
    adapted: bool
    offered: set[Offer]
    file: Path | None = None
    file_digest: str | None = None

    @property
    def offers(self) -> set[Offer]:
        return self.offered

    @property
    def convolves(self) -> bool:
        return not self.adapted and self.estimator.get_params().get("network") == "conv"

    @property
    def is_random(self) -> bool:
        return bool(open_seeds(self.estimator))

    @property
    def own_modules(self) -> dict[str, Any]:
        return self.estimator._own_modules() if "epochs" in self.offers else {}

    def build(self, task: Task, seed: int = 0, /, **params: Any) -> Any:
        from zsda_core.baselines.adapters import AdaptedClassifier, AdaptedRegressor

        estimator = self._configured(task, seed, params)
        if not self.adapted:
            return estimator
        adapter = AdaptedClassifier if task == "classification" else AdaptedRegressor
        return adapter(estimator, self.sees)

    def _unset(self, task: Task) -> Any:
        from sklearn.base import clone

        return clone(self.estimator)


def offers_of_class(name: str | None) -> set[Offer]:
    if name in _WITHOUT_FILE:
        return set()
    return {"model file", *_OFFERS.get(str(name), ())}


def open_seeds(estimator: Any) -> list[str]:
    """The ``random_state`` parameters, its parts' included, that nobody has set."""
    return [
        name
        for name, value in estimator.get_params().items()
        if name.split("__")[-1] == "random_state" and value is None
    ]
