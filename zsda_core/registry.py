"""Every method, by the name that the command line, the app and model files know it by."""

import hashlib
import math
import re
import runpy
import sys
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from zsda_core.methods.built_in import BUILT_IN, PROJECTION, entry_of, offers
from zsda_core.methods.method import Listing, Method, OwnMethod, Setting, open_seeds
from zsda_core.methods.protocols import Model, has_epochs
from zsda_core.task import Task

METHODS: dict[str, Method] = dict(BUILT_IN)

# What a variant of CAPLS never hands to source-only SLPP.
_ADAPTATION = {"n_iter", "projection", "labelling"}


def get_method(name: str) -> Method:
    if name not in METHODS:
        raise ValueError(f"Unknown method {name!r}. Choose from: {', '.join(METHODS)}.")
    return METHODS[name]


def listed_in(listing: Listing) -> list[str]:
    """The names of the methods in this list, in its order."""
    places = {name: m.listed[listing] for name, m in METHODS.items() if listing in m.listed}
    return sorted(places, key=lambda name: places[name])


def make_estimator(name: str, task: Task = "classification", seed: int = 0, **params: Any) -> Any:
    """An unfitted estimator of the named method.

    Parameters
    ----------
    name : str
        As on the command line, or as given to ``register_method``.
    task : {"classification", "regression"}, default="classification"
    seed : int, default=0
    **params
        Parameters of the estimator, which override the method's own.

    Returns
    -------
    estimator
        Its ``fit`` takes what ``DomainDataset.pack`` gives.

    Examples
    --------
    >>> make_estimator("capls", n_components=16)
    CAPLS(n_components=16)
    """
    return get_method(name).build(task, seed, **params)


def register_method(
    name: str,
    estimator: Any,
    *,
    label: str | None = None,
    sees: Setting | None = None,
    baseline: str | None = None,
) -> None:
    """Make your own method known to ``make_estimator``, the commands and the pages.

    Parameters
    ----------
    name : str
        Letters, digits and hyphens. It replaces an earlier method of yours, but none of zsda's.
    estimator : estimator
        A scikit-learn or SKADA estimator, or one of zsda's with settings or modules of your own.
        Each fit takes a clone, and gives the seed to any ``random_state`` that is None.
    label : str, optional
        Its name in tables and menus. By default, ``name``.
    sees : {"nothing", "unlabelled rows", "some labels"}, optional
        What it is shown of the target. By default, unlabelled rows if its ``fit`` takes
        ``sample_domain``, and else nothing.
    baseline : str, optional
        The method to score it beside.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> register_method("logistic-regression", LogisticRegression())
    >>> make_estimator("logistic-regression", C=10)
    AdaptedClassifier(estimator=LogisticRegression(C=10, random_state=0))
    >>> del METHODS["logistic-regression"]
    """
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.+-]*", name):
        raise ValueError(f"{name!r} cannot name a method: use letters, digits and hyphens.")
    if name in METHODS and not isinstance(METHODS[name], OwnMethod):
        raise ValueError(f"{name!r} is one of zsda's own methods. Choose another name.")
    method = replace(own_method(estimator, sees), label=label or name)
    if any(other.label == method.label for key, other in METHODS.items() if key != name):
        raise ValueError(f"Another method has the label {method.label!r}. Choose another.")
    if baseline is not None:
        if (get_method(baseline).sees == "some labels") != (method.sees == "some labels"):
            raise ValueError(
                f"Only one of {name} and {baseline} sees target labels, so they are scored on "
                "other rows. Choose another baseline."
            )
        method = replace(method, baseline=baseline)
    METHODS[name] = method


def load_methods(path: str | PathLike[str]) -> None:
    """Run a Python file of your own, which calls ``register_method``. It may import neighbours."""
    file, before = Path(path), dict(METHODS)
    if not file.is_file():
        raise ValueError(f"There is no file of methods at {file}.")
    sys.path.append(str(file.resolve().parent))
    runpy.run_path(str(file))
    digest = hashlib.sha256(file.read_bytes()).hexdigest()
    new = {name: m for name, m in METHODS.items() if m is not before.get(name)}
    if not new:
        raise ValueError(f"{file} registers no method: it must call zsda_core.register_method.")
    for name, method in new.items():
        if isinstance(method, OwnMethod):
            METHODS[name] = replace(method, file=file, file_digest=digest)


def own_method(estimator: Any, sees: Setting | None = None) -> OwnMethod:
    """A user's estimator as a method. One of ours, or a subclass of one, stays in its family."""
    from sklearn.base import BaseEstimator, clone

    from zsda_core.baselines.adapters import estimator_type, takes_domains

    if not isinstance(estimator, BaseEstimator) or not hasattr(estimator, "predict"):
        raise ValueError(
            "A method is a name, or an instance of a scikit-learn estimator with fit and predict, "
            f"such as LogisticRegression(); got {estimator!r}."
        )
    entry, name, kind = entry_of(estimator), type(estimator).__name__, estimator_type(estimator)
    family = None if entry is PROJECTION else entry
    usual: Setting = "unlabelled rows" if takes_domains(estimator, "fit") else "nothing"
    allowed = (family.sees,) if family else get_args(Setting)
    if sees is not None and sees not in allowed:
        raise ValueError(f"For a {name}, sees must be {' or '.join(map(repr, allowed))}.")
    return OwnMethod(
        label=name,
        sees=family.sees if family else sees or usual,
        module=type(estimator).__module__,
        classifier=None if kind == "regressor" else name,
        regressor=None if kind == "classifier" else name,
        baseline=family.baseline if family else None,
        adapts=family.adapts if family else (sees or usual) != "nothing",
        needs_target=family.needs_target if family else (sees or usual) != "nothing",
        holds_rows=bool(family and family.holds_rows),
        revision=family.revision if family else 1,
        offers=offers(estimator),
        is_random=bool(open_seeds(estimator)),
        convolves=has_epochs(estimator) and estimator.network == "conv",
        listed={"advice": math.inf},  # after all of ours
        estimator=clone(estimator),
        adapted=family is None,
    )


def baseline_settings(model: Model, baseline: str, task: Task) -> dict[str, Any]:
    """The settings that make the named baseline ``model`` without its adaptation."""
    if entry_of(model) is None:
        return {}
    settings = model.get_params()
    if has_epochs(model):
        settings["network"] = model._chosen_network()
    shared = get_method(baseline).settings(task).keys() - _ADAPTATION
    return {name: value for name, value in settings.items() if name in shared}
