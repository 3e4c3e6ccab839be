"""What a model's training files were like, for the reader of later ones."""

from dataclasses import dataclass, field
from typing import Literal

Role = Literal["label_column", "domain_column", "group_column", "id_column"]


@dataclass(frozen=True)
class Earlier:
    """These settle what a later file leaves in doubt. They give way to what it plainly shows.

    Attributes
    ----------
    columns : list of str
        All of the table's, in order. Empty for arrays and images.
    roles : dict
        The column or array that held each role, where one did.
    separator, decimal, sheet
        Those of the first table.
    classes : list of str or of int
        Empty for regression.
    domains : list of str
    ending : str
        What was cut from the files' names to give those, as from dslr_SURF_L10.mat.
    """

    columns: list[str] = field(default_factory=list)
    roles: dict[Role, str] = field(default_factory=dict)
    separator: Literal[",", ";", "\t", "|", " "] | None = None
    decimal: Literal[".", ","] = "."
    sheet: str | None = None
    classes: list[str] | list[int] = field(default_factory=list)
    domains: list[str] = field(default_factory=list)
    ending: str = ""

    def names_for(self, width: int) -> list[str] | None:
        """For a file with no header: the same columns, or the same without the label."""
        unlabelled = [name for name in self.columns if name != self.roles.get("label_column")]
        return next((names for names in (self.columns, unlabelled) if len(names) == width), None)
