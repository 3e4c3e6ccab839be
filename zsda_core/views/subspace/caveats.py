"""What one must know of a fit to trust its picture."""

from typing import Protocol

from zsda_core.experiments.split import Split
from zsda_core.experiments.warning import centring_note, source_warning
from zsda_core.figures.parts import Notice, Part
from zsda_core.methods.protocols import Model, has_subspace
from zsda_core.views.cache import shared
from zsda_core.views.split_choice import new_classes
from zsda_core.words import counted


class Fit(Protocol):
    """A result with a model, which the cache knows by its fingerprint."""

    @property
    def model(self) -> Model: ...
    @property
    def fingerprint(self) -> object: ...


@shared
def notices(split: Split, fit: Fit, fate: str = "count as wrong") -> list[Part]:
    """``fate`` is what becomes of the rows of classes that no source has."""
    found: list[Part] = []
    if warning := source_warning(fit.model, split):
        found.append(Notice(warning, warns=True))
    if note := centring_note(fit.model):
        found.append(Notice(f"{note} *Advanced* has the choice."))
    if not warning and (width := split.data.X.shape[1]) <= 3:
        too_few = (
            f"With {counted(width, 'feature')}, SLPP has little to work with: it scales "
            "each row to length 1, so only the row's direction is left to tell the classes apart. "
            "The Playground page first lifts such points into more features."
        )
        found.append(Notice(too_few))
    return found + new_classes(split, fate)


def settings_in_effect(model: Model) -> str:
    """What became of the settings that the data have a say in."""
    scaled = "standardised" if model.preprocessor_.kind == "standardise" else "not rescaled"
    note = f"In this fit, the columns are {scaled}"
    if has_subspace(model):
        note += f", and d = {model.n_components_}"
        if model.n_components_ < model.n_components:
            note += ", the most that these data allow"
    return f"{note}."
