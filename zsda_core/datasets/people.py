"""The built-in sets in which each domain is a person: spoken vowels, and shoulder exercises."""

from pathlib import Path

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset

_FILES = Path(__file__).with_name("files")

_EXERCISES = {
    "ABD": "abduction",
    "ER": "external rotation",
    "FEL": "forward elevation",
    "IR": "internal rotation",
    "PEN": "pendulum",
    "ROW": "upright row",
    "TRAP": "trapezius extension",
}


def vowels() -> DomainDataset:
    table = pd.read_csv(_FILES / "vowels.csv", dtype={"speaker": str})
    return DomainDataset(
        table[["F1 (Hz)", "F2 (Hz)"]],
        table["word"].tolist(),
        table["speaker"].tolist(),
        name="vowels",
        description="76 men, women and children each say ten vowels twice, in words such as “heed” "
        "and “hod” (Peterson and Barney 1952). The features are the first two formants, the "
        "resonances of the mouth. They are higher in a smaller speaker, so the same point is one "
        "vowel from a man and another from a child.",
        attributes={"voice": dict(zip(table["speaker"], table["voice"], strict=True))},
        formant_chart=True,
    )


def smartwatch() -> DomainDataset:
    with np.load(_FILES / "smartwatch.npz") as stored:
        X, names, exercises, arms = (
            stored[key] for key in ("X", "feature_names", "exercise", "arm")
        )
    return DomainDataset(
        X,
        [_EXERCISES[code] for code in exercises],
        arms,
        name="smartwatch",
        description="Ten people do seven shoulder exercises with each arm, wearing a smartwatch "
        "(Burns et al. 2018). A row sums up two seconds of its motion sensors. A domain is an arm: "
        "3L is the left one of person 3.",
        feature_names=names.tolist(),
        attributes={
            "side": {arm: "left" if arm[-1] == "L" else "right" for arm in arms.tolist()},
            "person": {arm: f"person {arm[:-1]}" for arm in arms.tolist()},
        },
    )
