"""What a method gives the training loop: a module that knows its own loss."""

from typing import NamedTuple

from torch import Generator, Tensor, nn

from zsda_core.nn.batches import Batch
from zsda_core.nn.likelihoods import Likelihood


class Loss(NamedTuple):
    """``value`` is minimised. ``log_likelihood``, a mean per row, is only reported."""

    value: Tensor
    log_likelihood: Tensor


class Network(nn.Module):
    """A method's layers, and the likelihood of their outputs.

    All that is random in a network comes from ``generator``, which the loop seeds at each epoch.
    """

    # Whether a batch must consist of sets of rows, each from one domain.
    in_sets = False
    # Whether a batch must bring unlabelled rows of the target too.
    reads_target = False

    def __init__(self, likelihood: Likelihood, generator: Generator) -> None:
        super().__init__()
        self.likelihood, self.generator = likelihood, generator

    def loss(self, batch: Batch) -> Loss:
        raise NotImplementedError
