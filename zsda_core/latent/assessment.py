"""What is measured after each epoch: the sources' posteriors, and the validation score."""

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from zsda_core.latent.inference import eta_of_each, posterior_from
from zsda_core.latent.model import LatentDomainModel
from zsda_core.nn.devices import ROWS_AT_ONCE, tensor_for
from zsda_core.nn.rows import TrainingRows
from zsda_core.nn.training import Assessment

# A source's posterior comes from its validation rows, filled up to this many with training rows.
WATCHED_ROWS = 64


class Assessor:
    """Infers each source's posterior, and predicts its validation rows at that posterior's mean."""

    def __init__(self, rows: TrainingRows, device: str) -> None:
        X, y = torch.as_tensor(rows.X, device=device), torch.as_tensor(rows.y, device=device)
        validation = rows.by_domain(rows.held_back)
        watched = _filled_up(validation, rows.by_domain(~rows.held_back))
        self.x_watched = X[np.concatenate(watched)]
        self.n_watched = torch.tensor([len(each) for each in watched])

        # Equal sets, each from one domain, go through the model together. -1 pads the short ones.
        sets, self.set_domains = _cut_into_sets(validation)
        self.x_sets, self.is_row = X[sets], (sets >= 0).to(device)
        self.y = y[sets[sets >= 0]]

    def __call__(self, model: LatentDomainModel) -> Assessment:
        etas = eta_of_each(model, self.x_watched)
        # On the CPU, since Apple's GPUs lack segment_reduce.
        means = torch.segment_reduce(etas.cpu(), "mean", lengths=self.n_watched)
        sources = posterior_from(model, means.to(etas.device))
        details = {"kl": float(sources.kl.mean()), "means": sources.mean, "stds": sources.std}
        if len(self.y) == 0:
            return Assessment(math.nan, details)
        z = tensor_for(model, sources.mean[self.set_domains])
        at_once = ROWS_AT_ONCE // self.x_sets.shape[1]
        outputs = torch.cat(list(map(model, self.x_sets.split(at_once), z.split(at_once))))
        return Assessment(model.likelihood.score(outputs[self.is_row], self.y), details)


def _filled_up(validation: list[np.ndarray], training: list[np.ndarray]) -> list[np.ndarray]:
    # A table may be sorted by class, so its first rows would not do as a sample.
    rng = np.random.default_rng(0)
    return [
        np.concatenate([held, rng.permutation(others)[: max(WATCHED_ROWS - len(held), 0)]])
        for held, others in zip(validation, training, strict=True)
    ]


def _cut_into_sets(by_domain: list[np.ndarray]) -> tuple[Tensor, np.ndarray]:
    """Row numbers of shape (n_sets, set_size), and each set's domain."""
    mean_size = math.ceil(np.mean([len(rows) for rows in by_domain]))
    set_size = min(max(mean_size, 1), ROWS_AT_ONCE)
    pieces = [torch.from_numpy(rows).split(set_size) for rows in by_domain]
    sets = pad_sequence([s for each in pieces for s in each], batch_first=True, padding_value=-1)
    return sets, np.repeat(np.arange(len(pieces)), [len(each) for each in pieces])
