"""The papers' two protocols, on any data set."""

from collections.abc import Iterator, Sequence

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.metrics import metric_for
from zsda_core.registry import get_method
from zsda_core.reproduce import latent_paper
from zsda_core.reproduce.study import Plan, Slot, Study, all_pairs, each_left_out, label

PROTOCOLS = {
    "leave-one-out": ("Held out", each_left_out),
    "all-pairs": ("Task", all_pairs),
}

_SUBSPACE_METHODS = ("slpp", "capls-lda", "capls")


def own_study(
    protocol: str,
    data: DomainDataset,
    methods: Sequence[str],
    plan: Plan,
    metric: str | None = None,
) -> Study:
    """``methods`` on every split; by default, those of the paper whose protocol this is."""
    case_label, splits = PROTOCOLS[protocol]
    if not methods:
        pairs = protocol == "all-pairs" and data.task == "classification"
        methods = _SUBSPACE_METHODS if pairs else latent_paper.METHODS
    for method in methods:
        if get_method(method).sees == "some labels":
            raise ValueError(
                f"{method} trains on some of the target's labels, which this protocol holds out. "
                "Use `zsda run` for it."
            )
    draws = any(get_method(method).is_random for method in methods)
    seeds = plan.seeds(latent_paper.TRIALS) if draws else range(1)

    def slots(data: DomainDataset) -> Iterator[Slot]:
        for seed in seeds:
            for split in plan.some(splits(data)):
                for method in methods:
                    yield Slot(split.name, label(method), seed, _trials(split, method, seed, plan))

    return Study(
        f"{protocol}/{data.name}",
        data.name,
        data.name,
        slots,
        case_label,
        metric=metric_for(data.task, metric).name,
        notes=[data.description] if data.description else [],
    )


def _trials(split: Split, name: str, seed: int, plan: Plan) -> list[Trial]:
    method = get_method(name)
    if "epochs" in method.offers:
        return latent_paper.candidates(split, name, seed, plan)
    # A method that draws nothing is one trial, which every seed shares.
    return [Trial.of(name, split, seed if method.is_random else 0)]
