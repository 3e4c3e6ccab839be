"""For mypy alone, which reports here any of our estimators that does not fit its protocols.

Nothing imports this module.
"""

from zsda_core.baselines.adapters import AdaptedRegressor
from zsda_core.baselines.linear import LinearClassifier
from zsda_core.baselines.pooled import BaselineRegressor
from zsda_core.latent.estimators import LatentDomainClassifier
from zsda_core.latent.mixed import MixedDomainRegressor
from zsda_core.methods import protocols
from zsda_core.subspace.capls import CAPLS
from zsda_core.subspace.slpp import SLPPClassifier

plain: protocols.Model = AdaptedRegressor(None)
with_probabilities: list[protocols.ProbabilityModel] = [
    LinearClassifier(),
    LatentDomainClassifier(),
]
savable: list[protocols.SavableModel] = [LinearClassifier(), BaselineRegressor(), CAPLS()]
with_epochs: protocols.EpochModel = BaselineRegressor()
with_vectors: list[protocols.VectorModel] = [LatentDomainClassifier(), MixedDomainRegressor()]
with_subspace: protocols.SubspaceModel = SLPPClassifier()
with_steps: protocols.SteppedModel = CAPLS()
