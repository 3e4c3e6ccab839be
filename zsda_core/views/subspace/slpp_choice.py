"""The settings of an SLPP fit, and the data that it needs."""

from dataclasses import dataclass
from typing import Any, Self

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.encoding.scaling import PREPROCESSING
from zsda_core.subspace.centring import CENTRINGS
from zsda_core.views.link import Link
from zsda_core.views.settings import Group, UnsuitedError
from zsda_core.views.split_choice import SplitChoice

_MOST_DIMENSIONS = 256


def read_domains(link: Link, why_a_target: str | None = None) -> SplitChoice:
    """Data with classes. A page that needs a held-out domain says why."""
    choice = SplitChoice.read(link, first_data="digit-edges")
    if choice.split.data.classes is None:
        raise UnsuitedError(
            "SLPP pulls the rows of each class together, and these labels are numbers, with no "
            "classes. Choose another data set, or see these data on the Domain vectors page."
        )
    if why_a_target and not choice.split.targets:
        raise UnsuitedError(f"{why_a_target} Choose a held-out domain in the sidebar.")
    return choice


@dataclass(frozen=True)
class SlppChoice(Group):
    """A method with no subspace has only the ``preprocessing``."""

    preprocessing: str
    d: int | None = None
    centring: str | None = None

    @classmethod
    def read(cls, link: Link, data: DomainDataset, has_subspace: bool = True) -> Self:
        preprocessing = link.choice("preprocessing", PREPROCESSING)
        if not has_subspace:
            return cls(preprocessing)
        assert data.classes is not None
        width = data.X.shape[1]
        most = min(max(width, 2), _MOST_DIMENSIONS)
        # The paper's 128 suits its wide features, and far fewer suit the digits.
        usual = 128 if width > 512 or len(data.classes) > 16 else 16
        d = link.number("d", 1, most, min(usual, most), under=data)
        return cls(preprocessing, d, link.choice("centring", CENTRINGS))

    @property
    def params(self) -> dict[str, Any]:
        """As the estimators name them."""
        return {
            "n_components": self.d,
            "preprocessing": self.preprocessing,
            "centring": self.centring,
        }
