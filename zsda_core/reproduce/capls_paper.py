"""Wang, Bu and Breckon's experiments (section V): Tables I to IV and Figure 2."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.trial import Trial
from zsda_core.registry import get_method
from zsda_core.reproduce.benchmark_data import SOURCES
from zsda_core.reproduce.study import Plan, Slot, Study, all_pairs, label
from zsda_core.reproduce.trials import ZERO_SHOT_MEASURES

METHODS = ("slpp", "capls-lda-paper", "capls-lda", "capls")
ZERO_SHOT_METHODS = ("1nn", "svm", "lda-paper", "lda", "mr", "bidilel", "slpp-known")
CLASS_SPLITS = 5

# Eq. 1 is the only scaling that the paper applies, and Eq. 7 its centring.
PARAMS: dict[str, Any] = {"preprocessing": "none", "centring": "paper"}

_SWEEPS = {"d": ("n_components", (16, 32, 64, 128, 256, 512)), "T": ("n_iter", range(5, 31, 5))}

_NEWER_WEIGHTS = (
    "These ResNet-50 features are not the paper's: they come from newer weights, so only the "
    "differences between methods can be compared with it."
)
_TWO_LDAS = (
    "The paper's LDA has no ridge, and its figures stand beside that form. LDA with a ridge adds "
    "the identity to the within-class scatter, as SLPP does, and is not in the paper. Without "
    "a ridge, small things matter: the authors' code selects one row fewer in each class, which "
    "alone moves Office-31's amazon → webcam by four points."
)
_MR_AND_BIDILEL = (
    "Two methods differ from the authors' code. Their MR takes its class means over the source and "
    "the labelled target rows, and ours over the source rows. Their BiDiLEL places the unseen "
    "classes by support vector regression, and ours by least squares."
)
_OTHER_FEATURES = "The paper has no figures for these features."


def pair_slots(
    data: DomainDataset, plan: Plan, methods: Sequence[str], params: dict[str, Any] = PARAMS
) -> Iterator[Slot]:
    """Each method on every source → target pair. These methods draw nothing, so they run once."""
    for split in plan.some(all_pairs(data)):
        for method in methods:
            yield Slot(split.name, label(method), 0, [Trial.of(method, split, params=params)])


def pairs_study(
    experiment: str, data_name: str, plan: Plan, methods: Sequence[str] = METHODS, **details: Any
) -> Study:
    """The last of ``methods`` is the one that should lead."""
    return Study(
        f"{experiment}/{data_name}",
        SOURCES[data_name].title,
        data_name,
        lambda data: pair_slots(data, plan, methods),
        "Task",
        claim=label(methods[-1]),
        **details,
    )


def table1(plan: Plan) -> list[Study]:
    own = "These are the paper's own features."
    degrades = "The paper gives no figures for SURF, and says that its method degrades on them."
    return [
        pairs_study("capls-table1", "office-caltech-decaf6", plan, notes=[own, _TWO_LDAS]),
        pairs_study("capls-table1", "office-caltech-resnet50", plan, notes=[_OTHER_FEATURES]),
        pairs_study("capls-table1", "office-caltech-surf", plan, notes=[degrades]),
    ]


def table2(plan: Plan) -> list[Study]:
    return [
        pairs_study("capls-table2", "office31-resnet50", plan, notes=[_NEWER_WEIGHTS, _TWO_LDAS]),
        pairs_study("capls-table2", "office31-dinov2", plan, notes=[_OTHER_FEATURES]),
    ]


def table3(plan: Plan) -> list[Study]:
    note = "The download holds a third party's ResNet-50 features, not the paper's."
    return [pairs_study("capls-table3", "office-home", plan, notes=[note])]


def _taken(method: str) -> dict[str, Any]:
    """Those of ``PARAMS`` that the method has. One without a subspace centres nothing."""
    settings = get_method(method).settings("classification")
    return {name: value for name, value in PARAMS.items() if name in settings}


def _zero_shot_study(data_name: str, source: str, plan: Plan, **details: Any) -> Study:
    def slots(data: DomainDataset) -> Iterator[Slot]:
        splits = [split for split in all_pairs(data) if split.sources == (source,)]
        if not splits:
            raise ValueError(f"{data_name} must have a labelled domain named {source!r}.")
        for seed in plan.seeds(CLASS_SPLITS):
            for split in plan.some(splits):
                for method in ZERO_SHOT_METHODS:
                    trial = Trial.of(method, split, seed, _taken(method))
                    for measure in ZERO_SHOT_MEASURES:
                        case = f"{split.name}, {measure}"
                        yield Slot(case, label(method), seed, [trial], reads=itemgetter(measure))

    return Study(
        f"capls-table4/{data_name}-from-{source}",
        f"{SOURCES[data_name].title}, from {source}",
        data_name,
        slots,
        "Task and classes",
        spread="error",
        with_mean=False,
        claim=label("slpp-known"),
        judged_on=", H",
        **details,
    )


def table4(plan: Plan) -> list[Study]:
    protocol = (
        "A trial is one random split into known and unseen classes. Accuracies are means over "
        "classes, H is their harmonic mean, and the findings are about H."
    )
    stand_in = "The paper ran this protocol on Office-Home only, and has no figures for Office-31."
    return [
        _zero_shot_study("office-home", "realworld", plan, notes=[protocol]),
        *(
            _zero_shot_study(
                "office31-resnet50",
                source,
                plan,
                notes=[protocol, stand_in, _TWO_LDAS, _MR_AND_BIDILEL],
            )
            for source in ("amazon", "webcam")
        ),
    ]


def _sweep(data_name: str, symbol: str, plan: Plan) -> Study:
    parameter, values = _SWEEPS[symbol]

    def slots(data: DomainDataset) -> Iterator[Slot]:
        for value in values[:2] if plan.quick else values:
            for split in plan.some(all_pairs(data)):
                trial = Trial.of("capls", split, params=PARAMS | {parameter: value})
                yield Slot(str(value), label("capls"), 0, [trial], part=split.name)

    return Study(
        f"capls-figure2/{data_name}-{parameter}",
        f"{SOURCES[data_name].title}, by {symbol}",
        data_name,
        slots,
        symbol,
        chart="curve",
        spread="error over parts",
        with_mean=False,
        notes=[
            "The paper finds the accuracy stable for d above 64, and insensitive to T. It draws "
            "these curves, and prints no figures."
        ],
    )


def figure2(plan: Plan) -> list[Study]:
    return [
        _sweep(data_name, symbol, plan)
        for data_name in ("office-caltech-decaf6", "office31-resnet50", "office-home")
        for symbol in _SWEEPS
    ]
