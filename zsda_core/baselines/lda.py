"""Algorithm 1 with linear discriminant analysis (LDA) in the place of SLPP, in two forms."""

from zsda_core.subspace.slpp import SLPPClassifier


class PaperLDAClassifier(SLPPClassifier):
    """The paper's LDA: between-class against total scatter, with directions of length 1.

    It has the parameters of ``SLPP``, and at most one component fewer than classes.

    References
    ----------
    Wang, Bu and Breckon (2019), section V-C.
    """

    _projection = "lda-paper"


class LDAClassifier(SLPPClassifier):
    """LDA with a ridge, which the paper's lacks: the identity is added to the within-class scatter.

    That is the ridge of Eq. 4, and on wide features it makes LDA far stronger than in the paper.

    References
    ----------
    Friedman (1989), "Regularized Discriminant Analysis".
    """

    _projection = "lda"
