"""A few lines of Python that repeat what a page or a command has fitted."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from zsda_core.datasets.dataset import Names
from zsda_core.experiments.trial import Trial
from zsda_core.methods.method import OwnMethod
from zsda_core.registry import get_method

_SCRIPT = """\
from zsda_core import load_dataset
{imports}
{methods}
data = load_dataset({data})
targets, sources = {split}
model = {model}
{report}
"""
_TO_AVERAGE = "from zsda_core.experiments.advice.average import average"
_TO_SCORE = "from zsda_core.experiments.run import evaluate, fit_method"
_TO_PREDICT = """\
from zsda_core.experiments.exports import explain_ids, predictions_table, to_csv
from zsda_core.experiments.run import fit_method"""

_ZERO_SHOT_SCRIPT = """\
from zsda_core import load_dataset
from zsda_core.experiments.zero_shot import run_zero_shot
{methods}
data = load_dataset({data})
targets, sources = {split}
result = run_zero_shot({arguments})
names = ("known_accuracy", "unseen_accuracy", "harmonic_mean")
print({{name: getattr(result, name) for name in names}})
"""


class _Fit(NamedTuple):
    """One method to fit. ``file`` is where the script finds it, if it is a user's own."""

    method: str
    settings: Mapping[str, Any]
    file: Path | None

    @property
    def arguments(self) -> str:
        settings = ", ".join(_keywords(self.settings))
        return f"{_literal(self.method)}, data, targets, sources, {settings}"

    @property
    def loading_lines(self) -> str:
        method = get_method(self.method)
        if not isinstance(method, OwnMethod):
            return ""
        if method.file is None:
            name = _literal(self.method)
            return f"\n# First register the method {name} here, by register_method.\n"
        path = str(self.file) if self.file else method.file.name
        return f"from zsda_core.registry import load_methods\n\nload_methods({_literal(path)})"


def repeat_script(
    method: str,
    data_source: str | Mapping[str, Any],
    targets: Names,
    sources: Names = None,
    seed: int = 0,
    params: Mapping[str, Any] | None = None,
    scored: bool = True,
) -> str:
    """A Python script that fits the method again and prints its scores, or else its predictions.

    ``data_source`` is a name or path, or a data set's ``origin``. For a method that sees some of
    the target's labels, ``params`` may hold ``known``.
    """
    fit = _Fit(method, {"seed": seed, **(params or {})}, None)
    return _script([fit], data_source, targets, sources, scored)


def script_for(*trials: Trial, with_paths: bool = False) -> str:
    """As ``repeat_script``, for one trial, or for the average of several that share a split.

    A user's own method is read from a file of its name, in the folder where the script runs.
    ``with_paths`` names that file by its whole path instead.
    """
    fits = []
    for trial in trials:
        known = {"known": trial.known} if trial.known else {}
        file = trial.method.file if with_paths and isinstance(trial.method, OwnMethod) else None
        fits.append(_Fit(trial.name, {"seed": trial.seed, **trial.params, **known}, file))
    split = trials[0].split
    source, scored = split.data.origin or split.data.name, split.scored or not split.targets
    return _script(fits, source, split.targets, split.sources, scored)


def _script(
    fits: Sequence[_Fit],
    source: str | Mapping[str, Any],
    targets: Names,
    sources: Names,
    scored: bool,
) -> str:
    reading = {"source": source} if isinstance(source, str) else dict(source)
    opening = {
        "methods": "\n".join(dict.fromkeys(fit.loading_lines for fit in fits if fit.loading_lines)),
        "data": ", ".join([_literal(reading.pop("source")), *_keywords(reading)]),
        "split": f"{_literal(targets)}, {_literal(sources)}",
    }
    if get_method(fits[0].method).sees == "some labels":
        return _ZERO_SHOT_SCRIPT.format(**opening, arguments=fits[0].arguments)
    imports = _TO_SCORE if scored else _TO_PREDICT
    calls = [f"fit_method({fit.arguments})" for fit in fits]
    model = calls[0]
    if len(calls) > 1:
        imports = f"{_TO_AVERAGE}\n{imports}"
        model = "average([\n" + "".join(f"    {call},\n" for call in calls) + "])"
    report = report_line("model", scored)
    return _SCRIPT.format(**opening, imports=imports, model=model, report=report)


def report_line(variable: str, scored: bool) -> str:
    """The line of a script that prints what the model in ``variable`` makes of the targets."""
    if scored:
        return f"print(evaluate({variable}, data, targets).scores)"
    return f"print(to_csv(explain_ids(predictions_table({variable}, data, targets), data)))"


def _keywords(values: Mapping[str, Any]) -> list[str]:
    if odd := [name for name in values if not name.isidentifier()]:
        raise ValueError(f"{odd[0]!r} is not the name of a setting.")
    return [f"{name}={_literal(value)}" for name, value in values.items()]


def _literal(value: Any) -> str:
    """Python source for plain values, so that a name from a file can only ever be a string."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    return repr(value)
