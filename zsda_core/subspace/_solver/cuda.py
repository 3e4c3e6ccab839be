"""The dense float64 solution on a GPU. Only ``device="cuda"`` imports this module, and torch."""

import numpy as np
import torch

from zsda_core.subspace._solver.blas import chunks
from zsda_core.subspace._solver.problem import Eigenpairs, Problem


def to_device(rows: np.ndarray, device: str) -> torch.Tensor:
    """The rows, moved once for all the steps of a fit."""
    if (torch.device(device).index or 0) >= torch.cuda.device_count():
        raise ValueError(
            f"device={device!r} needs a GPU that torch can use, and it finds no such device. "
            'Install a CUDA build of torch, or use device="cpu".'
        )
    return torch.as_tensor(rows, device=device)


def solve_on_device(problem: Problem, rows: torch.Tensor, n_pairs: int) -> Eigenpairs:
    """What ``solve_dense`` gives, computed where ``rows``, a copy of ``problem.rows``, lies."""
    index, labels, means, weights, between = (
        torch.as_tensor(array, device=rows.device)
        for array in (
            problem.index,
            problem.labels,
            problem.means,
            problem.weights,
            problem.between,
        )
    )
    identity = torch.eye(rows.shape[1], dtype=torch.float64, device=rows.device)
    within = identity.clone()
    for chunk in chunks(len(index)):
        block = (rows[index[chunk]] - means[labels[chunk]]) * weights[labels[chunk], None].sqrt()
        within.addmm_(block.T, block)
    whiten = torch.linalg.solve_triangular(torch.linalg.cholesky(within), identity, upper=False)
    whitened = whiten @ between
    values, vectors = torch.linalg.eigh(whitened @ whitened.T - problem.shift * whiten @ whiten.T)
    leading = whiten.T @ vectors[:, -n_pairs:].flip(1)
    return values[-n_pairs:].flip(0).cpu().numpy() + problem.shift, leading.cpu().numpy()
