"""The command line that gives an advice again."""

import shlex
from collections.abc import Iterator
from typing import Any

from zsda_core.datasets.notes import flag_of
from zsda_core.experiments.advice.advise import Advice
from zsda_core.experiments.split import Split
from zsda_core.methods.method import OwnMethod
from zsda_core.registry import METHODS

# Options of load_dataset that no command has.
_PYTHON_ONLY = {"features", "as_written", "may_download", "device", "seed"}


def advice_command(advice: Advice) -> str | None:
    """None if only Python can repeat it, as with data from memory."""
    split, reading = advice.split, dict(advice.split.data.origin)
    methods = (METHODS.get(name) for name in [*advice.ranking["method"], *advice.aside])
    own_files = [method.file for method in methods if isinstance(method, OwnMethod)]
    if not reading or reading.keys() & _PYTHON_ONLY or None in own_files:
        return None
    files = reading.pop("source")
    if "column_names" in reading:
        reading["column_names"] = ",".join(reading["column_names"])

    options = dict(advice.options)
    options["method"] = options.pop("methods", [])
    if not isinstance(options.get("use_labels", True), bool):
        options["most_labels"] = options.pop("use_labels")
    are_usual = split.sources == Split.of(split.data, split.targets).sources
    options |= {
        "target": split.targets,
        "source": [] if are_usual else split.sources,
        "methods": list(dict.fromkeys(own_files)),
    }
    words = ["zsda", "advise", *([files] if isinstance(files, str) else files)]
    for name, value in (reading | options).items():
        words += _words(name, value)
    return shlex.join(words)


def _words(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, bool):
        yield flag_of(name if value else f"no_{name}")
        return
    for each in value if isinstance(value, list | tuple) else [value]:
        yield from (flag_of(name), str(each))
