"""Rebuild the app's ready models: a latent model and its baseline for each held-out angle."""

from pathlib import Path

from zsda_core import load_dataset, save_model
from zsda_core.experiments.run import evaluate, fit_method

DATA = "rotated-digits"
FOLDER = Path(__file__).parents[1] / "assets" / "models" / DATA

if __name__ == "__main__":
    data = load_dataset(DATA)
    for angle in data.domain_names:
        for method in ("latent", "baseline"):
            model = fit_method(method, data, angle, seed=0)
            save_model(model, FOLDER / f"{method}-{angle}.safetensors")
            print(f"{method}, {angle}° held out: {evaluate(model, data, angle).score:.1%}")
