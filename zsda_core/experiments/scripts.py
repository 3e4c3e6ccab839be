"""A few lines of Python that repeat what a page or a command has fitted."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from zsda_core.experiments.trial import Trial
from zsda_core.methods.method import OwnMethod

_SCRIPT = """\
from zsda_core import load_dataset
{imports}
{methods}
data = load_dataset({data})
targets, sources = {split}
{work}
"""
_TO_AVERAGE = "from zsda_core.experiments.advice.average import average"
_TO_SCORE = "from zsda_core.experiments.run import evaluate, fit_method"
_TO_PREDICT = """\
from zsda_core.experiments.exports import explain_ids, predictions_table, to_csv
from zsda_core.experiments.run import fit_method"""
_TO_RUN_ZERO_SHOT = "from zsda_core.experiments.zero_shot import run_zero_shot"
_ZERO_SHOT = """\
result = run_zero_shot({arguments})
names = ("known_accuracy", "unseen_accuracy", "harmonic_mean")
print({{name: getattr(result, name) for name in names}})"""


def script_for(*trials: Trial, with_paths: bool = False) -> str:
    """A script that fits one trial again, or the average of several that share a split.

    It prints the scores, or else the predictions. A user's own method is read from a file of its
    name, in the folder where the script runs. ``with_paths`` names that file by its whole path.
    """
    split = trials[0].split
    scored = split.scored or not split.targets
    imports = _TO_SCORE if scored else _TO_PREDICT
    calls = [f"fit_method({_arguments(trial)})" for trial in trials]
    model = calls[0]
    if len(calls) > 1:
        imports = f"{_TO_AVERAGE}\n{imports}"
        model = "average([\n" + "".join(f"    {call},\n" for call in calls) + "])"
    work = f"model = {model}\n{report_line('model', scored)}"
    if trials[0].method.sees == "some labels":
        imports, work = _TO_RUN_ZERO_SHOT, _ZERO_SHOT.format(arguments=_arguments(trials[0]))
    reading = dict(split.data.origin or {"source": split.data.name})
    own = [trial for trial in trials if isinstance(trial.method, OwnMethod)]
    return _SCRIPT.format(
        imports=imports,
        methods="\n".join(dict.fromkeys(_loading_lines(trial, with_paths) for trial in own)),
        data=", ".join([_literal(reading.pop("source")), *_keywords(reading)]),
        split=f"{_literal(split.targets)}, {_literal(split.sources)}",
        work=work,
    )


def _arguments(trial: Trial) -> str:
    known = {"known": trial.known} if trial.known else {}
    settings = ", ".join(_keywords({"seed": trial.seed, **trial.params, **known}))
    return f"{_literal(trial.name)}, data, targets, sources, {settings}"


def _loading_lines(trial: Trial, with_paths: bool) -> str:
    assert isinstance(trial.method, OwnMethod)
    if (file := trial.method.file) is None:
        return f"\n# First register the method {_literal(trial.name)} here, by register_method.\n"
    path = str(file) if with_paths else file.name
    return f"from zsda_core.registry import load_methods\n\nload_methods({_literal(path)})"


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
