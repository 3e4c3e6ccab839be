"""The methods that come with zsda: an entry for each, in the order of the menus."""

from functools import partial

from zsda_core.methods import obstacles
from zsda_core.methods.method import Method, Offer

_POOLED = "The new domain is like the sources taken together."

# What several entries have in common.
_classic = partial(Method, offers={"model file"})
_network = partial(
    Method, offers={"epochs", "model file"}, is_random=True, cost=obstacles.network, revision=2
)
_latent = partial(
    _network,
    module="latent.estimators",
    classifier="LatentDomainClassifier",
    regressor="LatentDomainRegressor",
    offers={"epochs", "domain vectors", "model file"},
    assumes="A domain's unlabelled rows show how its labels work, and enough sources show how.",
)
_pooled = partial(
    _network,
    module="baselines.pooled",
    classifier="BaselineClassifier",
    regressor="BaselineRegressor",
    assumes=_POOLED,
    adapts=False,
)
_capls = partial(
    Method,
    module="subspace.capls",
    classifier="CAPLS",
    sees="unlabelled rows",
    needs_target=True,
    offers={"subspace", "steps", "model file"},
    baseline="slpp",
    cost=obstacles.subspace,
    assumes="The target's classes form clusters, and the first guesses are mostly right.",
)
_zero_shot = partial(
    Method,
    sees="some labels",
    needs_target=True,
    offers={"model file"},
    baseline="1nn",
    assumes="What the target's labelled classes show holds for its other classes too.",
)
_zero_shot_subspace = partial(_zero_shot, offers={"subspace", "model file"})
_for_each_target = partial(
    _classic,
    sees="unlabelled rows",
    baseline="linear",
    holds_rows=True,
    cost=obstacles.for_each_target,
)

BUILT_IN: dict[str, Method] = {
    "latent": _latent(
        label="Latent domain vectors",
        baseline="baseline",
        listed={"advice": 13, "compare": 1},
        advice_params={"max_epochs": 100},
    ),
    "baseline": _pooled(
        label="Baseline", listed={"advice": 10, "compare": 2}, advice_params={"max_epochs": 100}
    ),
    "ccsa": _network(
        label="CCSA",
        module="baselines.ccsa",
        classifier="CCSAClassifier",
        regressor="CCSARegressor",
        baseline="baseline",
        assumes="Features that make the sources look alike serve a new domain too.",
        adapts=False,
    ),
    "crossgrad": _network(
        label="CrossGrad",
        module="baselines.crossgrad",
        classifier="CrossGradClassifier",
        regressor="CrossGradRegressor",
        baseline="baseline",
        assumes="A new domain differs from the sources as they do from each other.",
        adapts=False,
    ),
    "latent-film": _latent(
        label="Latent domain vectors, FiLM",
        params={"conditioning": "film", "n_latent": 4, "max_epochs": 200},
        baseline="baseline-film",
        revision=3,
    ),
    "baseline-film": _pooled(
        label="FiLM's network without z", params={"network": "deep", "max_epochs": 200}
    ),
    "latent-conv": _latent(
        label="Latent domain vectors, FiLM and convolutions",
        params={"conditioning": "film", "network": "conv", "n_latent": 4, "max_epochs": 60},
        baseline="baseline-conv",
        convolves=True,
        revision=3,
    ),
    "baseline-conv": _pooled(
        label="Convolutional network without z",
        params={"network": "conv", "max_epochs": 60},
        convolves=True,
    ),
    "latent-mixed": _network(
        label="Mixed domain vectors",
        module="latent.mixed",
        classifier="MixedDomainClassifier",
        regressor="MixedDomainRegressor",
        offers={"epochs", "domain vectors", "label vectors", "model file"},
        baseline="baseline-mixed",
        assumes="Domains differ in a few ways, which their rows or a few labels show.",
        listed={"advice": 12},
        cost=obstacles.small_network,
    ),
    "baseline-mixed": _pooled(label="Small network", params={"network": "small", "max_epochs": 50}),
    "capls": _capls(
        label="CAPLS", listed={"advice": 11, "compare": 3}, stands_aside=obstacles.needs_embeddings
    ),
    "slpp": _capls(
        label="Source-only SLPP",
        params={"n_iter": 0},
        baseline=None,
        assumes=_POOLED,
        adapts=False,
        listed={"compare": 4},
    ),
    "capls-lda-paper": _capls(label="CAPLS(LDA)", params={"projection": "lda-paper"}),
    "capls-lda": _capls(label="CAPLS(LDA with a ridge)", params={"projection": "lda"}),
    "capls-sp": _capls(label="CAPLS, structured prediction", params={"labelling": "structured"}),
    "slpp-known": _zero_shot_subspace(
        label="SLPP (Algorithm 1)", module="subspace.slpp", classifier="SLPPClassifier"
    ),
    "1nn": _zero_shot(
        label="1-NN",
        module="baselines.nearest_neighbour",
        classifier="NearestNeighbourClassifier",
        holds_rows=True,
        baseline=None,
    ),
    "svm": _zero_shot(label="SVM", module="baselines.svm", classifier="SVMClassifier"),
    "lda-paper": _zero_shot_subspace(
        label="LDA", module="baselines.lda", classifier="PaperLDAClassifier"
    ),
    "lda": _zero_shot_subspace(
        label="LDA with a ridge", module="baselines.lda", classifier="LDAClassifier"
    ),
    "mr": _zero_shot(
        label="MR", module="baselines.manifold_ridge", classifier="ManifoldRidgeClassifier"
    ),
    "bidilel": _zero_shot_subspace(
        label="BiDiLEL", module="baselines.bidilel", classifier="BiDiLELClassifier"
    ),
    "constant": _classic(
        label="Constant",
        module="baselines.constant",
        classifier="ConstantClassifier",
        regressor="ConstantRegressor",
        assumes="The features say nothing about the label in a new domain.",
        adapts=False,
        listed={"advice": 1},
    ),
    "linear": _classic(
        label="Linear model",
        module="baselines.linear",
        classifier="LinearClassifier",
        regressor="LinearRegressor",
        baseline="constant",
        assumes="One linear rule holds in every domain.",
        adapts=False,
        listed={"advice": 2, "playground": 9},
    ),
    "boosting": _classic(
        label="Gradient boosting",
        module="baselines.boosting",
        classifier="BoostingClassifier",
        regressor="BoostingRegressor",
        baseline="linear",
        assumes="One rule holds in every domain, and new rows lie within the sources' range.",
        adapts=False,
        listed={"advice": 3, "playground": 8},
        cost=obstacles.boosting,
    ),
    "centred": _classic(
        label="Centring each domain",
        module="baselines.linear",
        classifier="CentredClassifier",
        regressor="CentredRegressor",
        baseline="linear",
        assumes="Domains differ by an offset in the features, and not in their labels' mix.",
        listed={"advice": 4, "playground": 2},
    ),
    "label-shift": _classic(
        label="Label-shift correction",
        module="baselines.label_shift",
        classifier="LabelShiftClassifier",
        baseline="linear",
        assumes="Only the class shares change: each class looks the same in every domain.",
        listed={"advice": 5, "playground": 6},
        revision=2,
    ),
    "importance-weighting": _for_each_target(
        label="Importance weighting",
        module="baselines.importance",
        classifier="ImportanceClassifier",
        regressor="ImportanceRegressor",
        assumes="The label rule stays, and the sources have rows wherever the target does.",
        listed={"advice": 6, "playground": 5},
    ),
    "coral": _for_each_target(
        label="CORAL",
        module="baselines.mappings",
        classifier="CoralClassifier",
        regressor="CoralRegressor",
        assumes="Matching the domains' means and covariances matches their classes.",
        listed={"advice": 7, "playground": 1},
        cost=obstacles.coral,
    ),
    "subspace-alignment": _for_each_target(
        label="Subspace alignment",
        module="baselines.mappings",
        classifier="AlignmentClassifier",
        regressor="AlignmentRegressor",
        assumes="The label follows the directions in which the rows vary most, in each domain.",
        listed={"advice": 8, "playground": 3},
        cost=obstacles.alignment,
        revision=2,
    ),
    "optimal-transport": _for_each_target(
        label="Optimal transport",
        module="baselines.mappings",
        classifier="TransportClassifier",
        regressor="TransportRegressor",
        assumes="Classes keep their shares, and move less than the distance between them.",
        listed={"advice": 9, "playground": 4},
        cost=obstacles.transport,
    ),
    "dann": _network(
        label="DANN",
        module="baselines.dann",
        classifier="DANNClassifier",
        regressor="DANNRegressor",
        sees="unlabelled rows",
        baseline="baseline-mixed",
        assumes="Domains have a like mix of labels, which some features predict in them all.",
        listed={"advice": 14, "playground": 7},
        cost=obstacles.small_network,
    ),
}

# The projection alone predicts nothing, and so is no method. A model file can hold it all the same.
PROJECTION = _zero_shot_subspace(label="SLPP", module="subspace.slpp", classifier="SLPP")
# Nor are these, which hold other models.
_AVERAGE = _classic(
    label="Average",
    module="experiments.advice.average",
    classifier="AverageClassifier",
    regressor="AverageRegressor",
)
_ADVISED = _classic(
    label="The advice's model",
    module="experiments.advice.advised",
    classifier="AdvisedClassifier",
    regressor="AdvisedRegressor",
)


def entry_of_class(name: str) -> Method | None:
    """The first entry with a class of this name."""
    entries = (*BUILT_IN.values(), PROJECTION, _AVERAGE, _ADVISED)
    return next((each for each in entries if name in (each.classifier, each.regressor)), None)


def entry_of(model: object) -> Method | None:
    """That of the model's class or, if it has none, of the nearest class that it extends."""
    for ancestor in type(model).__mro__:
        entry = entry_of_class(ancestor.__name__)
        if entry and ancestor.__module__ == f"zsda_core.{entry.module}":
            return entry
    return None


def offers(model: object) -> set[Offer]:
    """What the model's entry offers. Another library's estimator has none, and offers nothing."""
    entry = entry_of(model)
    if entry is None:
        return set()
    if type(model).__module__ == f"zsda_core.{entry.module}":
        return entry.offers
    # A file names one of our classes, and so would lose a subclass's code.
    return entry.offers - {"model file"}
