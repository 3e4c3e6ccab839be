"""The yardstick for training speed: the latent model as a plain eager PyTorch loop.

It has the same layers, batches of 512, fused Adam and validation after each epoch. Equal domains
get the cheap treatment that they allow, a mean over an axis and one batched product.
"""

import copy

import numpy as np
import torch
from torch import nn
from torch.nn import functional

BATCH = 512


class EagerModel(nn.Module):
    def __init__(self, n_features: int, n_hidden: int, n_outputs: int, depth: int) -> None:
        super().__init__()
        self.h = nn.Sequential(nn.Linear(n_features, n_hidden), nn.ReLU())
        self.eta = nn.Sequential(nn.Linear(n_features, n_hidden), nn.ReLU())
        for _ in range(depth - 1):
            self.eta.extend([nn.Linear(n_hidden, n_hidden), nn.ReLU()])
        self.mean, self.log_variance = nn.Linear(n_hidden, 2), nn.Linear(n_hidden, 2)
        self.g = nn.Linear(2, n_hidden * n_outputs)
        self.n_outputs = n_outputs

    def heads(self, pooled: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """g(z) of shape (n_domains, n_hidden, n_outputs), and the summed KL."""
        z, log_variance = self.mean(pooled), self.log_variance(pooled)
        kl = (z**2 + log_variance.exp() - 1 - log_variance).sum() / 2
        if self.training:
            z = z + torch.randn_like(z) * (log_variance / 2).exp()
        return self.g(z).tanh().view(len(z), -1, self.n_outputs), kl

    def equal(self, X: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Outputs and KL for rows of shape (n_domains, n_rows, n_features)."""
        heads, kl = self.heads(self.eta(X).mean(1))
        return torch.bmm(self.h(X), heads), kl

    def ragged(
        self, X: torch.Tensor, domain: torch.Tensor, n_domains: int
    ) -> tuple[torch.Tensor, torch.Tensor]:
        embedded = self.eta(X)
        sums = embedded.new_zeros(n_domains, embedded.shape[1]).index_add(0, domain, embedded)
        counts = torch.bincount(domain, minlength=n_domains).clamp(min=1)
        heads, kl = self.heads(sums / counts[:, None])
        return (self.h(X) * heads[:, :, 0].index_select(0, domain)).sum(1), kl


def shuffle_each(rows: torch.Tensor) -> torch.Tensor:
    return rows.gather(1, torch.rand(rows.shape).argsort(1))


def train(model, batches, loss, validation_error, n_epochs: int) -> float:
    """The least validation error after epoch 15, whose weights the model is left with."""
    optimiser = torch.optim.Adam(model.parameters(), lr=0.001, fused=True)
    least, best = np.inf, model.state_dict()
    for epoch in range(1, n_epochs + 1):
        model.train()
        for rows in batches():
            optimiser.zero_grad()
            loss(rows).backward()
            optimiser.step()
        model.eval()
        with torch.no_grad():
            error = float(validation_error())
        if epoch > 15 and error < least:
            least, best = error, copy.deepcopy(model.state_dict())
    model.load_state_dict(best)
    return least


def classify_equal_domains(
    X: np.ndarray, y: np.ndarray, domain: np.ndarray, n_epochs: int
) -> float:
    """Gives the validation accuracy."""
    torch.manual_seed(0)
    by_domain = torch.tensor(np.array([np.flatnonzero(domain == d) for d in np.unique(domain)]))
    by_domain = shuffle_each(by_domain)
    training, validation = by_domain.tensor_split([by_domain.shape[1] * 4 // 5], dim=1)
    rows, labels = torch.tensor(X, dtype=torch.float32), torch.tensor(y)
    X_validation, y_validation = rows[validation], labels[validation]
    model = EagerModel(X.shape[1], 100, int(y.max()) + 1, depth=1)

    def batches():
        return shuffle_each(training).split(BATCH // len(training), dim=1)

    def loss(batch):
        batch_rows = rows.index_select(0, batch.flatten()).view(*batch.shape, -1)
        logits, kl = model.equal(batch_rows)
        misfit = functional.cross_entropy(logits.flatten(0, 1), labels[batch].flatten())
        return misfit + kl / training.numel()

    def error():
        return (model.equal(X_validation)[0].argmax(2) != y_validation).float().mean()

    return 1 - train(model, batches, loss, error, n_epochs)


def regress_ragged_domains(
    X: np.ndarray, y: np.ndarray, domain: np.ndarray, n_epochs: int
) -> float:
    """Gives the validation RMSE."""
    torch.manual_seed(0)
    names, codes = np.unique(domain, return_inverse=True)
    rows, domains = torch.tensor(X, dtype=torch.float32), torch.tensor(codes)
    targets = torch.tensor((y - y.mean()) / y.std(), dtype=torch.float32)
    training, validation = torch.randperm(len(y)).tensor_split([len(y) * 4 // 5])
    model = EagerModel(X.shape[1], 10, 1, depth=2)

    def misfit_and_kl(batch):
        predicted, kl = model.ragged(rows.index_select(0, batch), domains[batch], len(names))
        return functional.mse_loss(predicted, targets[batch]), kl

    def batches():
        return training[torch.randperm(len(training))].split(BATCH)

    def loss(batch):
        misfit, kl = misfit_and_kl(batch)
        return misfit / 2 + kl / len(training)

    least = train(model, batches, loss, lambda: misfit_and_kl(validation)[0], n_epochs)
    return float(np.sqrt(least) * y.std())
