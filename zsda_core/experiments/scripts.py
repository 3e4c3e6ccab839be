"""A few lines of Python that repeat what a page or a command has fitted."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.methods.method import Method, OwnMethod
from zsda_core.registry import METHODS

if TYPE_CHECKING:
    from zsda_core.experiments.advice.advise import Advice

_SCRIPT = """\
from zsda_core import load_dataset
{imports}
{methods}
data = load_dataset({data})
targets, sources = {split}
{work}
"""
_TO_ADVISE = "from zsda_core import advise"
_TO_EVALUATE = "from zsda_core.experiments.run import evaluate"
_TO_EXPORT = "from zsda_core.experiments.exports import explain_ids, predictions_table, to_csv"
_TO_SCORE = f"{_TO_EVALUATE}, fit_method"
_TO_PREDICT = f"{_TO_EXPORT}\nfrom zsda_core.experiments.run import fit_method"
_TO_RUN_ZERO_SHOT = "from zsda_core.experiments.zero_shot import run_zero_shot"
_ZERO_SHOT = """\
result = run_zero_shot({arguments})
names = ("known_accuracy", "unseen_accuracy", "harmonic_mean")
print({{name: getattr(result, name) for name in names}})"""


def script_for(trial: Trial, with_paths: bool = False) -> str:
    """A script that fits a trial again, and prints the scores, or else the predictions.

    A user's own method is read from a file of its name, in the folder where the script runs.
    ``with_paths`` names that file by its whole path.
    """
    split = trial.split
    scored = split.scored or not split.targets
    imports = _TO_SCORE if scored else _TO_PREDICT
    work = f"model = fit_method({_arguments(trial)})\n{report_line('model', scored)}"
    if trial.method.sees == "some labels":
        imports, work = _TO_RUN_ZERO_SHOT, _ZERO_SHOT.format(arguments=_arguments(trial))
    return _script(split, {trial.name: trial.method}, imports, work, with_paths)


def advice_script(advice: "Advice", with_paths: bool = False) -> str:
    """The same for an advice. All its folds run again, since they calibrate the model."""
    work = f"advice = advise(data, targets, sources, {', '.join(_keywords(advice.options))})"
    work, imports = f"{work}\nprint(advice)\nmodel = advice.model", [_TO_ADVISE]
    if advice.evaluation:
        scored = advice.evaluation.score is not None
        work += f"\n{report_line('model', scored)}"
        imports.append(_TO_EVALUATE if scored else _TO_EXPORT)
    methods = {name: METHODS[name] for name in advice.ranking["method"] if name in METHODS}
    return _script(advice.split, methods, "\n".join(imports), work, with_paths)


def _script(
    split: Split, methods: Mapping[str, Method], imports: str, work: str, with_paths: bool
) -> str:
    reading = dict(split.data.origin or {"source": split.data.name})
    own = [
        _loading_lines(name, method, with_paths)
        for name, method in methods.items()
        if isinstance(method, OwnMethod)
    ]
    return _SCRIPT.format(
        imports=imports,
        methods="\n".join(dict.fromkeys(own)),
        data=", ".join([_literal(reading.pop("source")), *_keywords(reading)]),
        split=f"{_literal(split.targets)}, {_literal(split.sources)}",
        work=work,
    )


def _arguments(trial: Trial) -> str:
    known = {"known": trial.known} if trial.known else {}
    settings = ", ".join(_keywords({"seed": trial.seed, **trial.params, **known}))
    return f"{_literal(trial.name)}, data, targets, sources, {settings}"


def _loading_lines(name: str, method: OwnMethod, with_paths: bool) -> str:
    if (file := method.file) is None:
        return f"\n# First register the method {_literal(name)} here, by register_method.\n"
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
