"""A module of the user's own, in the place of one of ours."""

import copy
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Generator, Tensor, nn

from zsda_core.nn.layers import FiLM

_global_generator_lock = threading.RLock()


@contextmanager
def seeded_global_generator(seed: int, device: torch.device | None = None) -> Iterator[None]:
    """Seed the generators that torch's own layers draw from, and put them back afterwards.

    Each GPU has its own, beside the CPU's.
    """
    gpus = [] if device is None or device.type == "cpu" else [device]
    kind = gpus[0].type if gpus else "cuda"
    with _global_generator_lock, torch.random.fork_rng(gpus, device_type=kind):
        torch.default_generator.manual_seed(seed)
        for gpu in gpus:
            state = Generator(gpu).manual_seed(seed).get_state()
            torch.get_device_module(gpu).set_rng_state(state, gpu)
        yield


class OwnModule(nn.Module):
    """A copy of ``module``, with the interface of a ``Perceptron``.

    The module gets float32 rows of shape (n_rows, n_features), and whatever it gives for a row is
    flattened. ``name`` is the parameter that it came by, for messages.
    """

    def __init__(
        self,
        name: str,
        module: nn.Module,
        n_features: int,
        generator: Generator,
        n_conditions: int = 0,
    ) -> None:
        super().__init__()
        self.name = name
        self.module = copy.deepcopy(module).to("cpu").float()
        try:
            # A lazy layer draws its weights in this first pass.
            with seeded_global_generator(generator.initial_seed()), torch.no_grad():
                outputs = self.module.eval()(torch.zeros(2, n_features))
        except Exception as error:  # whatever the user's code raises
            raise ValueError(
                f"The module given as {name}= must take rows of shape (n_rows, {n_features}), and "
                f"it failed on them: {error}"
            ) from error
        if not isinstance(outputs, Tensor) or outputs.shape[:1] != (2,):
            raise ValueError(f"The module given as {name}= must return one tensor, row for row.")
        self.n_outputs = outputs[0].numel()
        self.film = FiLM(n_conditions, self.n_outputs, generator) if n_conditions else None

    def forward(self, x: Tensor, condition: Tensor | None = None) -> Tensor:
        # A copy, since a module may begin with a layer that works in place.
        rows = x.reshape(-1, x.shape[-1]).clone()
        units: Tensor = self.module(rows).reshape(*x.shape[:-1], self.n_outputs)
        if self.film is None or condition is None:
            return units
        return self.film.modulate(units, condition)
