"""Every method, by the name that the command line, the app and model files know it by."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Literal, get_args

Task = Literal["classification", "regression"]

# What a method may see of the target domain while it is fitted.
Setting = Literal["nothing", "unlabelled rows", "some labels"]


@dataclass(frozen=True)
class Method:
    """An estimator class per task, the parameters that make it this method, and its yardstick.

    ``module`` is relative to ``zsda_core``. ``baseline`` names the method that it is shown beside.
    """

    label: str
    sees: Setting
    module: str
    classifier: str
    regressor: str | None = None
    params: dict[str, Any] = field(default_factory=dict)
    baseline: str | None = None

    @property
    def convolves(self) -> bool:
        return self.params.get("network") == "conv"

    def supports(self, task: Task) -> bool:
        return task == "classification" or self.regressor is not None


METHODS: dict[str, Method] = {
    "latent": Method(
        "Latent domain vectors",
        "nothing",
        "latent.estimators",
        "LatentDomainClassifier",
        "LatentDomainRegressor",
        baseline="baseline",
    ),
    "baseline": Method(
        "Baseline", "nothing", "baselines.pooled", "BaselineClassifier", "BaselineRegressor"
    ),
    "ccsa": Method(
        "CCSA", "nothing", "baselines.ccsa", "CCSAClassifier", "CCSARegressor", baseline="baseline"
    ),
    "crossgrad": Method(
        "CrossGrad",
        "nothing",
        "baselines.crossgrad",
        "CrossGradClassifier",
        "CrossGradRegressor",
        baseline="baseline",
    ),
    "latent-film": Method(
        "Latent domain vectors, FiLM",
        "nothing",
        "latent.estimators",
        "LatentDomainClassifier",
        "LatentDomainRegressor",
        params={"conditioning": "film", "n_latent": 4, "max_epochs": 200},
        baseline="baseline-film",
    ),
    "baseline-film": Method(
        "FiLM's network without z",
        "nothing",
        "baselines.pooled",
        "BaselineClassifier",
        "BaselineRegressor",
        params={"network": "deep", "max_epochs": 200},
    ),
    "latent-conv": Method(
        "Latent domain vectors, FiLM and convolutions",
        "nothing",
        "latent.estimators",
        "LatentDomainClassifier",
        "LatentDomainRegressor",
        params={"conditioning": "film", "network": "conv", "n_latent": 4, "max_epochs": 60},
        baseline="baseline-conv",
    ),
    "baseline-conv": Method(
        "Convolutional network without z",
        "nothing",
        "baselines.pooled",
        "BaselineClassifier",
        "BaselineRegressor",
        params={"network": "conv", "max_epochs": 60},
    ),
    "capls": Method("CAPLS", "unlabelled rows", "subspace.capls", "CAPLS", baseline="slpp"),
    "slpp": Method(
        "Source-only SLPP", "unlabelled rows", "subspace.capls", "CAPLS", params={"n_iter": 0}
    ),
    "capls-lda": Method(
        "CAPLS(LDA)",
        "unlabelled rows",
        "subspace.capls",
        "CAPLS",
        params={"projection": "lda"},
        baseline="slpp",
    ),
    "capls-sp": Method(
        "CAPLS, structured prediction",
        "unlabelled rows",
        "subspace.capls",
        "CAPLS",
        params={"labelling": "structured"},
        baseline="slpp",
    ),
    "slpp-known": Method(
        "SLPP (Algorithm 1)", "some labels", "subspace.slpp", "SLPPClassifier", baseline="1nn"
    ),
    "1nn": Method("1-NN", "some labels", "baselines.classic", "NearestNeighbourClassifier"),
    "svm": Method("SVM", "some labels", "baselines.classic", "SVMClassifier", baseline="1nn"),
    "lda": Method("LDA", "some labels", "baselines.classic", "LDAClassifier", baseline="1nn"),
    "mr": Method(
        "MR", "some labels", "baselines.prototypes", "ManifoldRidgeClassifier", baseline="1nn"
    ),
    "bidilel": Method(
        "BiDiLEL", "some labels", "baselines.prototypes", "BiDiLELClassifier", baseline="1nn"
    ),
}

# Estimators that can be saved but are no method of their own.
_TRANSFORMERS = {"SLPP": "subspace.slpp"}

# What a variant of CAPLS never hands to source-only SLPP.
_ADAPTATION = {"n_iter", "projection", "labelling"}


def get_method(name: str) -> Method:
    if name not in METHODS:
        raise ValueError(f"Unknown method {name!r}. Choose from: {', '.join(METHODS)}.")
    return METHODS[name]


def make_estimator(name: str, task: Task = "classification", seed: int = 0, **params: Any) -> Any:
    """An unfitted estimator of the named method. ``params`` override the method's own."""
    method = get_method(name)
    if task not in get_args(Task):
        raise ValueError(f"task must be classification or regression; got {task!r}.")
    class_name = method.classifier if task == "classification" else method.regressor
    if class_name is None:
        raise ValueError(f"{method.label} needs classes, and these labels are numbers to regress.")
    estimator = estimator_class(class_name)()
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=seed)
    return estimator.set_params(**{**method.params, **params})


def baseline_settings(model: Any, baseline: str, task: Task) -> dict[str, Any]:
    """The settings that make the named baseline ``model`` without its adaptation."""
    settings = model.get_params()
    if settings.get("network") == "auto":
        settings["network"] = model._auto_network()
    shared = make_estimator(baseline, task).get_params().keys() - _ADAPTATION
    return {name: value for name, value in settings.items() if name in shared}


def estimator_class(class_name: str) -> type:
    """One of our estimator classes. No other name resolves, since a model file supplies it."""
    modules = _TRANSFORMERS | {
        name: method.module
        for method in METHODS.values()
        for name in (method.classifier, method.regressor)
        if name
    }
    if class_name not in modules:
        raise ValueError(f"{class_name!r} is not an estimator of this version of zsda.")
    found: type = getattr(import_module(f"zsda_core.{modules[class_name]}"), class_name)
    return found
