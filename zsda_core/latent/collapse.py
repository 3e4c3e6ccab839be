"""Whether a map has collapsed, so that z no longer tells the sources apart."""

import numpy as np

from zsda_core.latent.posterior import Posterior


class CollapsedMapWarning(UserWarning):
    """Its message is that of ``collapse_warning``."""


def separation(posterior: Posterior) -> float:
    """How far the domains' means spread, in units of their posteriors' own width."""
    return float(np.sqrt(np.sum(posterior.mean.var(axis=0) / np.mean(posterior.std**2, axis=0))))


def collapse_warning(posterior: Posterior) -> str | None:
    """A message if the sources' posteriors do not tell the sources apart."""
    if len(posterior.mean) < 2 or separation(posterior) >= 0.5:
        return None
    onto = "the prior" if posterior.kl.mean() < 0.5 else "one spot"
    return (
        f"The posteriors have collapsed onto {onto}: the means lie far closer together than the "
        "posteriors are wide, so z says little about the domain and the map's layout may be chance."
    )
