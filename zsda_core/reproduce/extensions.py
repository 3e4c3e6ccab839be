"""Options that neither paper has, each beside the method that it extends."""

from dataclasses import replace
from functools import partial

from zsda_core.experiments.joining import JOINED_SETTING
from zsda_core.reproduce.benchmark_data import JOINED
from zsda_core.reproduce.capls_paper import PARAMS, pair_slots, pairs_study
from zsda_core.reproduce.latent_paper import MNIST_R
from zsda_core.reproduce.study import Plan, Study, label

# These networks bring sizes and training lengths of their own.
_TURNED = replace(MNIST_R, params={"preprocessing": "none"})
_DISJOINT = replace(
    _TURNED,
    name="rotated-digits-disjoint",
    title="Rotated digits, different at each angle",
    data="rotated-digits-disjoint",
    notes=["Each angle has 830 digits of its own, so no held-out image was trained on, turned."],
)


def _beside_its_twin(kind: str, note: str, plan: Plan) -> list[Study]:
    methods = f"latent-{kind}", f"baseline-{kind}"
    return [
        set_up.study(
            methods[0],
            partial(set_up.slots, plan=plan, methods=methods),
            claim=label(methods[0]),
            notes=[note, *set_up.notes],
        )
        for set_up in (_TURNED, _DISJOINT)
    ]


def film(plan: Plan) -> list[Study]:
    note = (
        "Both networks are larger than the paper's: only the gap between them is owed to z. Their "
        "sizes and training settings came from a prototype that was scored on held-out MNIST-r, "
        "which may flatter both."
    )
    return _beside_its_twin("film", note, plan)


def mixed(plan: Plan) -> list[Study]:
    note = "Both networks are small, and have the settings that were made for tables."
    return _beside_its_twin("mixed", note, plan)


def convolutions(plan: Plan) -> list[Study]:
    note = (
        "Both networks are convolutional, and train on randomly zoomed and shifted images, never "
        "on turned ones: only the gap between them is owed to z."
    )
    return _beside_its_twin("conv", note, plan)


def structured_prediction(plan: Plan) -> list[Study]:
    methods = ("capls", "capls-sp")
    joined = Study(
        f"capls-sp/{JOINED}",
        "Office-31, ResNet-50 and DINOv2-small joined",
        JOINED,
        lambda data: pair_slots(data, plan, methods, PARAMS | JOINED_SETTING),
        "Task",
        claim=label("capls-sp"),
        notes=[
            "The two feature sets are joined, shortened and smoothed over each row's neighbours, "
            "with no labels. The shortening sees the rows of all three domains.",
            "One setting serves all six tasks. It was chosen on Office-Caltech and the digits, "
            "and only then was Office-31 scored. Office-Caltech shares ten classes' images with "
            "Office-31, so the two are not independent.",
        ],
    )
    alone = [
        pairs_study("capls-sp", name, plan, methods, notes=["With the paper's d and T."])
        for name in ("office31-resnet50", "office31-dinov2")
    ]
    return [joined, *alone]
