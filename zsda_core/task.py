"""Whether a data set's labels are classes or numbers."""

from typing import Literal

Task = Literal["classification", "regression"]
