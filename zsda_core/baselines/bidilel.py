"""BiDiLEL: a zero-shot learner that places unseen classes among the known ones."""

from dataclasses import replace

import scipy.linalg

from zsda_core.baselines.prototypes import KnownClasses
from zsda_core.encoding.scaling import unit_rows
from zsda_core.fitting import TrainingData
from zsda_core.subspace._solver.solver import working_dtype
from zsda_core.subspace.slpp import SLPPClassifier


class BiDiLELClassifier(SLPPClassifier):
    """Bidirectional latent embedding learning. It has the parameters of ``SLPP``.

    SLPP on the labelled target rows alone places the known classes. A least-squares linear map
    from their source means to those places then puts the unseen classes among them. Wang, Bu and
    Breckon fit that map by support vector regression.

    References
    ----------
    Wang, Bu and Breckon (2019), section V-C.
    """

    def _learn(self, data: TrainingData) -> None:
        labelled = self._labelled_rows(data, working_dtype(self.solver, data.X.shape[1]))
        rows, labels, known, prototypes = KnownClasses.of(labelled, "BiDiLEL")
        subspace = self._learn_subspace(rows, labels)
        places = prototypes @ scipy.linalg.lstsq(prototypes[known], subspace.class_means)[0]
        places[known] = subspace.class_means
        self.subspace_ = replace(subspace, class_means=unit_rows(places))
