"""Signs, from no target labels, that adaptation has failed, and how well each sign does.

Every sign grows with trouble. Only those in ``THRESHOLDS`` told known failures from successes,
and their thresholds were picked on those same cases. The others miss: ``collapse`` since runs on
SURF features fail with all classes in use, ``distance`` since far rotations fold back among the
sources, and ``doubt`` since no threshold carries over to other data.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import entropy
from sklearn.metrics import roc_auc_score
from sklearn.utils.validation import check_is_fitted

from zsda_core.experiments.split import Split
from zsda_core.methods.protocols import (
    Model,
    SteppedModel,
    VectorModel,
    has_probabilities,
    has_steps,
    has_subspace,
)
from zsda_core.subspace.self_check import poor_fit

THRESHOLDS = {"flipped": 0.3}
# Accuracies between these two count as neither.
FAILURE_BELOW, SUCCESS_FROM = 0.5, 0.7


def capls_signs(model: SteppedModel) -> dict[str, float]:
    """``flipped`` and ``collapse`` of a CAPLS run, both in [0, 1].

    ``flipped`` is the share of target rows whose pseudo-label ever left that of step 0.
    ``collapse`` is 1 less the share of the classes that the last labels use, in effect.
    """
    check_is_fitted(model)
    labels = np.array([step.pseudo_indices for step in model.steps_])
    classes_in_use = np.exp(entropy(np.bincount(labels[-1])))
    return {
        "flipped": float((labels != labels[0]).any(axis=0).mean()),
        "collapse": float(1 - classes_in_use / len(model.classes_)),
    }


def capls_warning(model: SteppedModel) -> str | None:
    """A warning if too many pseudo-labels have flipped so far. None is no promise of success."""
    flipped = capls_signs(model)["flipped"]
    if flipped <= THRESHOLDS["flipped"]:
        return None
    return (
        f"By step {len(model.steps_) - 1}, {flipped:.0%} of the target rows had changed their "
        f"pseudo-label. On the benchmarks, runs above {THRESHOLDS['flipped']:.0%} mostly ended "
        "with more labels wrong than right. Label a few target rows to check, or try stronger "
        "features."
    )


def centring_note(model: Model) -> str | None:
    """What to tell a reader if a subspace was not centred as in the paper."""
    if not has_subspace(model) or model.centring_ == "paper":
        return None
    return (
        "The rows are centred as if the classes were equally large. The paper centres on the mean "
        "of all rows, which scatters a class that holds most of them."
    )


def source_warning(model: Model, split: Split) -> str | None:
    """A message if a subspace labels the split's source rows clearly worse than a nearest mean."""
    if not has_subspace(model):
        return None
    labels = np.searchsorted(model.classes_, split.data.y[split.source_rows])
    first = model.steps_[0] if has_steps(model) else model.subspace_
    return poor_fit(first, split.data.X, split.source_rows, labels)


def latent_signs(model: VectorModel, X: Any) -> dict[str, float]:
    """``distance`` and ``doubt`` of a latent classifier on the rows of one domain.

    ``distance`` is from the domain's posterior mean to the nearest source's, in that source's
    standard deviations. ``doubt`` is 1 less the mean probability of the predicted classes.
    """
    sources, mean = model.source_posterior_, model.posterior(X).mean
    assert has_probabilities(model)
    return {
        "distance": float(np.linalg.norm((sources.mean - mean) / sources.std, axis=1).min()),
        "doubt": float(1 - model.predict_proba(X).max(axis=1).mean()),
    }


def separation(cases: pd.DataFrame) -> pd.DataFrame:
    """How well each sign tells failures from successes, given columns of ``accuracy`` and signs.

    ``auc`` is the chance that a failure shows more of the sign than a success: 1 is perfect, and
    0.5 a coin toss. The counts of warnings are NaN for a sign that has no threshold.
    """
    failed, succeeded = cases["accuracy"] < FAILURE_BELOW, cases["accuracy"] >= SUCCESS_FROM
    if not (failed.any() and succeeded.any()):
        raise ValueError(
            f"A sign can be judged only on both failures (accuracy under {FAILURE_BELOW:.0%}) and "
            f"successes (from {SUCCESS_FROM:.0%}). Add cases of the missing kind."
        )
    signs, clear = cases.drop(columns="accuracy"), failed | succeeded
    warned = pd.DataFrame(
        {name: signs[name] > THRESHOLDS[name] for name in signs if name in THRESHOLDS},
        index=signs.index,
    )
    return pd.DataFrame(
        {
            "auc": {name: roc_auc_score(failed[clear], signs[name][clear]) for name in signs},
            "failures": failed.sum(),
            "failures_warned": warned[failed].sum(),
            "successes": succeeded.sum(),
            "successes_warned": warned[succeeded].sum(),
        }
    )
