"""A method's entry: all that the commands and pages know of it before it is imported."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, get_args

from zsda_core.methods import obstacles
from zsda_core.methods.obstacles import Cost, DataShape
from zsda_core.task import Task

# What a method may see of the target domain while it is fitted.
Setting = Literal["nothing", "unlabelled rows", "some labels"]

# What a fitted model offers beside predictions. ``protocols.py`` has the attributes of each.
Offer = Literal["epochs", "domain vectors", "label vectors", "subspace", "steps", "model file"]

# The lists that hold a choice of the methods: the advice's candidates, from the simplest to the
# most elaborate; those that Compare opens with; and the playground's "Other methods".
Listing = Literal["advice", "compare", "playground"]


@dataclass(frozen=True, kw_only=True)
class Method:
    """One method.

    Attributes
    ----------
    label, assumes : str
        Its name in tables and menus, and a sentence on when it can work.
    module, classifier, regressor : str
        Its class for each task, in a module below ``zsda_core`` that is imported on first use.
    params : dict
        The parameters that make those classes this method.
    baseline : str, optional
        The method that it is shown beside.
    adapts : bool
        Whether it uses a new domain's rows.
    needs_target : bool
        Whether it cannot be fitted without one, for a site yet to come.
    holds_rows : bool
        Whether its model, and so its file, holds training rows.
    revision : int
        Raised when a change to its code changes its results, so that stored ones are not reused.
    is_random : bool
        Whether another seed may give another model.
    convolves : bool
        Whether it needs square images.
    listed : dict
        Its place in each list that has it. Equal places keep the order of the entries.
    advice_params : dict
        Further parameters, with which the advice fits it.
    cost : function, optional
        Roughly the seconds of one of the advice's fits on data of a given shape. Past the budget
        it stands aside. With none, it is taken to be as quick as a linear model, and never does.
    stands_aside : function, optional
        Any other reason why the advice should leave it out on such data, or None.
    """

    label: str
    assumes: str = ""
    module: str
    classifier: str | None = None
    regressor: str | None = None
    params: dict[str, Any] = field(default_factory=dict)
    sees: Setting = "nothing"
    offers: set[Offer] = field(default_factory=set)
    baseline: str | None = None
    adapts: bool = True
    needs_target: bool = False
    holds_rows: bool = False
    revision: int = 1
    is_random: bool = False
    convolves: bool = False
    listed: dict[Listing, float] = field(default_factory=dict)
    advice_params: dict[str, Any] = field(default_factory=dict)
    cost: Cost | None = None
    stands_aside: Callable[[DataShape], str | None] | None = None

    @property
    def own_modules(self) -> dict[str, Any]:
        """The user's torch modules, by parameter."""
        return {}

    def supports(self, task: Task) -> bool:
        return self._class_name(task) is not None

    def obstacle(self, shape: DataShape) -> str | None:
        """Why it takes no part in the advice on such data, or None if it does."""
        if self.adapts and shape.n_sources == 1:
            return "With one source, there is no other domain on which to test it."
        if self.needs_target and not shape.target_sizes:
            return "It must be fitted for a target, and none is chosen."
        if self.stands_aside and (reason := self.stands_aside(shape)):
            return reason
        if self.cost and self.cost(shape) > shape.budget:
            return (
                f"One fit would take about {self.cost(shape):,.0f} seconds on these data, and the "
                f"budget is {shape.budget:,.0f}."
            )
        return None

    def seconds(self, shape: DataShape) -> float:
        """Roughly how long one of the advice's fits takes on such data."""
        return (self.cost or obstacles.linear)(shape)

    def settings(self, task: Task, seed: int = 0, /, **params: Any) -> dict[str, Any]:
        """Every parameter that can be set, with its value under ``params``."""
        return dict(self._configured(task, seed, params).get_params())

    def build(self, task: Task, seed: int = 0, /, **params: Any) -> Any:
        """An unfitted estimator. ``params`` override the method's own."""
        return self._configured(task, seed, params)

    def estimator_class(self, name: str) -> type:
        return getattr(import_module(f"zsda_core.{self.module}"), name)

    def _configured(self, task: Task, seed: int, params: dict[str, Any]) -> Any:
        if task not in get_args(Task):
            raise ValueError(f"task must be classification or regression; got {task!r}.")
        class_name = self._class_name(task)
        if class_name is None:
            raise ValueError(
                f"{self.label} needs classes, and these labels are numbers to regress."
                if task == "regression"
                else f"{self.label} predicts numbers, and these labels are classes."
            )
        estimator = self._new_estimator(class_name)
        seeds = dict.fromkeys(open_seeds(estimator), seed)
        return estimator.set_params(**seeds | self.params | params)

    def _new_estimator(self, class_name: str) -> Any:
        return self.estimator_class(class_name)()

    def _class_name(self, task: Task) -> str | None:
        return self.classifier if task == "classification" else self.regressor


@dataclass(frozen=True, kw_only=True)
class OwnMethod(Method):
    """A user's estimator as a method. ``file`` is the one that registered it, if any.

    One from another library is ``adapted``: it is fitted through ``baselines.adapters``.
    """

    estimator: Any
    adapted: bool
    file: Path | None = None
    file_digest: str | None = None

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

    def _new_estimator(self, class_name: str) -> Any:
        from sklearn.base import clone

        return clone(self.estimator)


def open_seeds(estimator: Any) -> list[str]:
    """The ``random_state`` parameters, its parts' included, that nobody has set."""
    return [
        name
        for name, value in estimator.get_params().items()
        if name.split("__")[-1] == "random_state" and value is None
    ]
