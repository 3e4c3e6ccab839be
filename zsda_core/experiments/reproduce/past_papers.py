"""Options that neither paper has, each beside the method that it extends."""

from dataclasses import replace

from zsda_core.experiments.reproduce.latent_paper import MNIST_R, SetUp
from zsda_core.experiments.reproduce.study import Plan, Study, label

# These networks bring sizes and training lengths of their own.
_TURNED = replace(MNIST_R, params={"preprocessing": "none"})
_DISJOINT = replace(
    _TURNED,
    name="rotated-digits-disjoint",
    title="Rotated digits, different at each angle",
    data="rotated-digits-disjoint",
    notes=["Each angle has 830 digits of its own, so no held-out image was trained on, turned."],
)


def _beside_its_baseline(method: str, baseline: str, set_up: SetUp, plan: Plan) -> Study:
    return set_up.study(
        method, lambda data: set_up.slots(data, plan, (method, baseline)), claim=label(method)
    )


def film(plan: Plan) -> list[Study]:
    return [
        _beside_its_baseline("latent-film", "baseline-film", set_up, plan)
        for set_up in (_TURNED, _DISJOINT)
    ]
