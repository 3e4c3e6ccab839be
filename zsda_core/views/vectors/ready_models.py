"""The trained models that come with the app. ``scripts/build_ready_models.py`` makes them."""

from zsda_core.datasets.digits import ANGLES
from zsda_core.experiments.split import Split
from zsda_core.files import ASSETS
from zsda_core.methods.model_files import load_model
from zsda_core.views.cache import shared
from zsda_core.views.split_choice import is_built_in
from zsda_core.views.vectors.training import Models, Recipe

DIGITS, TILTED = "rotated-digits", "tilted-digits"
# Each is named for what it never saw: one angle, the tilts between, or a quarter of the speakers.
_NAMES = {DIGITS: [str(angle) for angle in ANGLES], TILTED: ["between"], "vowels": ["fold-1"]}
_TILTED_REMARK = "Trained on twenty times as many distorted copies of the sources' digits"


@shared
def ready(name: str, data_name: str = DIGITS) -> Models:
    folder = ASSETS / "models" / data_name
    latent = load_model(folder / f"latent-{name}.safetensors")
    baseline = load_model(folder / f"baseline-{name}.safetensors")
    if data_name == TILTED:  # no ``Recipe`` gives it: scripts/build_tilted_models.py does
        return Models(latent, baseline, ("ready", data_name, name), remark=_TILTED_REMARK)
    return Models(latent, baseline, ("ready", data_name, name), Recipe())


def ready_names(split: Split) -> list[str]:
    """The ready models for these data, whichever domains are held out."""
    data = split.data
    return _NAMES[data.name] if data.name in _NAMES and is_built_in(data) else []


def has_ready_model(split: Split) -> bool:
    """Whether one was trained on just these sources."""
    names = ready_names(split)
    for name in names:
        # The other angles' models saw the held-out one, and need not be loaded.
        if name in split.targets or len(names) == 1:
            return set(ready(name, split.data.name).latent.source_domains_) == set(split.sources)
    return False


def ready_for(split: Split, name: str | None) -> Models:
    """Data that have only one ready model need no ``name``."""
    return ready(name or ready_names(split)[0], split.data.name)
