"""p(y | outputs), for classes and for numbers. Outputs have shape (..., n_outputs)."""

from dataclasses import dataclass

from torch import Tensor
from torch.distributions import Normal
from torch.nn import functional

# As a share of the targets' variance. Keeps the likelihood bounded on data without noise.
_SMALLEST_VARIANCE = 1e-4


@dataclass(frozen=True)
class Categorical:
    """A softmax over the outputs; ``y`` holds class indices."""

    n_outputs: int

    def log_prob(self, outputs: Tensor, y: Tensor) -> Tensor:
        """ln p(y) for each row, in the shape of ``y``."""
        losses = functional.cross_entropy(outputs.flatten(0, -2), y.flatten(), reduction="none")
        return -losses.view(y.shape)

    def expectation(self, outputs: Tensor) -> Tensor:
        """The class probabilities."""
        return outputs.softmax(dim=-1)

    def score(self, outputs: Tensor, y: Tensor) -> float:
        """The accuracy."""
        return int((outputs.argmax(dim=-1) == y).sum()) / len(y)

    def is_worse(self, score: float, other: float) -> bool:
        return score < other


@dataclass(frozen=True)
class Gaussian:
    """Noise around the one output; ``y`` holds ``(target - centre) / scale``.

    ``spread`` is the standard deviation of those values.
    """

    centre: float
    scale: float
    spread: float = 1.0
    n_outputs = 1

    def log_prob(self, outputs: Tensor, y: Tensor) -> Tensor:
        """ln p(y) for each row, under the variance that is likeliest for these rows.

        A fixed variance would set the balance between the likelihood and any other term of a loss
        by the targets' spread, and not by how well they can be predicted.
        """
        mean = outputs.squeeze(-1)
        variance = functional.mse_loss(mean.detach(), y) + _SMALLEST_VARIANCE * self.spread**2
        return Normal(mean, variance.sqrt(), validate_args=False).log_prob(y)

    def expectation(self, outputs: Tensor) -> Tensor:
        """The mean, in the targets' own unit."""
        return outputs.cpu().double() * self.scale + self.centre

    def score(self, outputs: Tensor, y: Tensor) -> float:
        """The root mean squared error, in the targets' own unit."""
        return self.scale * float(functional.mse_loss(outputs.squeeze(-1), y).sqrt())

    def is_worse(self, score: float, other: float) -> bool:
        return score > other


Likelihood = Categorical | Gaussian
