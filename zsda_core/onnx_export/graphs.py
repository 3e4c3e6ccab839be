"""A model's ``predict`` for one domain's rows, in torch, so that it can be traced.

A network is traced through its own modules. The other models predict in NumPy, which cannot be
traced, so their last steps are stated again here. A test holds each equal to its model.
"""

from functools import singledispatch
from typing import Any

import torch
from sklearn.base import is_classifier
from torch import Tensor
from torch.nn.functional import normalize, pad

from zsda_core.baselines import label_shift
from zsda_core.baselines.constant import Constant
from zsda_core.baselines.dann import DANNClassifier, DANNRegressor
from zsda_core.baselines.linear import Centred, Linear
from zsda_core.baselines.per_target import PerTargetEstimator
from zsda_core.baselines.pooled import PooledEstimator
from zsda_core.baselines.svm import SVMClassifier
from zsda_core.experiments.advice.advised import AdvisedClassifier, AdvisedRegressor
from zsda_core.experiments.advice.average import Average
from zsda_core.experiments.advice.calibration import LEAST_PROBABILITY
from zsda_core.latent.domain_vectors import LatentEstimator
from zsda_core.latent.mixed import MixedEstimator
from zsda_core.methods.built_in import entry_of


def answers(model: Any, features: Tensor) -> dict[str, Tensor]:
    """The graph's outputs, by name. A class is given by its place in ``classes_``."""
    if len(getattr(model, "labelled_domains_", ())):
        raise ValueError(
            "This model learned from a target's labels, and a graph cannot tell which domain its "
            "rows are from. Use zsda predict, or ask for the advice without those labels."
        )
    expected = expectations(model, features)
    if isinstance(model, AdvisedClassifier):
        slope, intercept = model.scalings_[0].tolist()
        logits = slope * expected.clamp(min=LEAST_PROBABILITY).log()
        calibrated = (logits + pad(_constant([intercept]), (logits.shape[1] - 1, 0))).softmax(1)
        chosen = (calibrated / _constant(model.thresholds_[0])).argmax(dim=1)
        return {"prediction": chosen, "probabilities": calibrated}
    if is_classifier(model):
        found = {"prediction": expected.argmax(dim=1), "probabilities": expected}
    else:
        found = {"prediction": expected[:, 0]}
    if isinstance(model, AdvisedRegressor):
        low, high = (expected + _constant(model.margins_[0])).unbind(dim=1)
        found |= {"low": low, "high": high}
    if isinstance(model, LatentEstimator):
        found["z_mean"], found["z_std"] = _posterior(model, _scaled(model, features))
    return found


@singledispatch
def expectations(model: Any, features: Tensor) -> Tensor:
    """Class probabilities, or one column of numbers, for rows that are not yet scaled."""
    entry = entry_of(model)
    raise ValueError(
        f"{entry.label if entry else type(model).__name__} cannot be exported: only the networks, "
        "the linear models and averages of those can. zsda predict applies any model."
    )


@expectations.register
def _(model: Average, features: Tensor) -> Tensor:
    return torch.stack([expectations(each, features) for each in model.models]).mean(dim=0)


@expectations.register
def _(model: PooledEstimator, features: Tensor) -> Tensor:
    return _through(model, model.module_, _scaled(model, features))


@expectations.register
def _(model: DANNClassifier | DANNRegressor, features: Tensor) -> Tensor:
    x = _scaled(model, features)
    if model._centres:
        x = x - _if_enough_rows(model, x, x.mean(dim=0), _constant(model.source_mean_))
    return _through(model, model.module_, x)


@expectations.register
def _(model: LatentEstimator, features: Tensor) -> Tensor:
    network, x = model.module_, _scaled(model, features)
    if isinstance(model, MixedEstimator) and model._falls_back:
        return _through(model, network.pooled, x)
    mean, std = _posterior(model, x)
    return network.predict(x, mean + _constant(model._noise) * std).float()


@expectations.register
def _(model: Constant, features: Tensor) -> Tensor:
    return _constant(model.answer_).expand(features.shape[0], -1)


@expectations.register
def _(model: Linear, features: Tensor) -> Tensor:
    return _follow(model, model.rule_, _scaled(model, features))


@expectations.register
def _(model: Centred, features: Tensor) -> Tensor:
    x = _scaled(model, features)
    centred = _follow(model, model.centred_rule_, x - x.mean(dim=0))
    return _if_enough_rows(model, x, centred, _follow(model, model.rule_, x))


@expectations.register
def _(model: label_shift.LabelShiftClassifier, features: Tensor) -> Tensor:
    plain: Any = _follow(model, model.rule_, _scaled(model, features))
    source_shares: Any = _constant(model.source_shares_)
    shares = label_shift.likeliest_shares(plain, source_shares)
    adapted: Any = label_shift.reweighted(plain, shares / source_shares)
    return _if_enough_rows(model, features, adapted, plain)


@expectations.register
def _(model: PerTargetEstimator, features: Tensor) -> Tensor:
    raise ValueError(
        "This model is fitted again for each new domain, which a graph cannot do. Use zsda "
        "predict, or export centred or linear."
    )


@expectations.register
def _(model: SVMClassifier, features: Tensor) -> Tensor:
    rows = normalize(_scaled(model, features))
    return (rows @ _constant(model.coef_.T) + _constant(model.intercept_)).softmax(dim=1)


def _constant(values: Any) -> Tensor:
    return torch.tensor(values, dtype=torch.float32)


def _scaled(model: Any, features: Tensor) -> Tensor:
    scaling = model.preprocessor_
    if scaling.kind == "standardise":
        # In float64: a column may vary far less than its mean's rounding in float32.
        centred = features.double() - torch.tensor(scaling.mean)
        return (centred / torch.tensor(scaling.scale)).float()
    return normalize(features) if scaling.kind == "l2" else features


def _posterior(model: Any, x: Tensor) -> tuple[Tensor, Tensor]:
    """Eqs. 3 and 4: z is inferred from the whole batch."""
    q = model.module_.q(model.module_.eta(x).double().mean(dim=0).float())
    return q.mean, q.stddev


def _through(model: Any, network: Any, x: Tensor) -> Tensor:
    return model.module_.likelihood.expectation(network(x)).float()


def _follow(model: Linear, rule: Any, x: Tensor) -> Tensor:
    scores = x @ _constant(rule[:, :-1].T) + _constant(rule[:, -1])
    if not is_classifier(model):
        return scores
    # Two classes have one score: the second's log-odds.
    return (pad(scores, (1, 0)) if len(rule) == 1 else scores).softmax(dim=1)


def _if_enough_rows(model: Any, x: Tensor, adapted: Tensor, otherwise: Tensor) -> Tensor:
    n_rows = torch.ones_like(x[:, 0]).sum()
    return torch.where(n_rows >= model.fewest_rows_, adapted, otherwise)
