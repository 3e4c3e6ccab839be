"""Rebuild the app's ready models: a latent model and its baseline for each held-out choice."""

import sys
from pathlib import Path

from zsda_core import evaluate, fit_method, load_dataset, save_model

FOLDER = Path(__file__).parents[1] / "assets" / "models"


def held_out(data_name: str, domains: list[str]) -> dict[str, list[str]]:
    """By each model's name, the domains that it never sees."""
    if data_name == "vowels":
        return {"fold-1": sorted(domains)[::4]}
    return {angle: [angle] for angle in domains}


if __name__ == "__main__":
    for data in map(load_dataset, sys.argv[1:] or ("rotated-digits", "vowels")):
        (FOLDER / data.name).mkdir(exist_ok=True)
        for name, targets in held_out(data.name, data.domain_names).items():
            for method in ("latent", "baseline"):
                model = fit_method(method, data, targets, seed=0)
                save_model(model, FOLDER / data.name / f"{method}-{name}.safetensors")
                print(f"{data.name}, {method}-{name}: {evaluate(model, data, targets).score:.1%}")
