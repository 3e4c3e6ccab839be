"""Zero-shot domain adaptation with latent domain vectors (Kumagai and Iwata)."""

from dataclasses import dataclass

from zsda_core.latent.domain_vectors import LatentEstimator
from zsda_core.predicting import Classifier, Regressor


class LatentDomainClassifier(Classifier, LatentEstimator):
    """A classifier for unseen domains, each described by a vector inferred from its rows alone.

    A set encoder gives every domain a Gaussian posterior over z, and z sets the weights of the
    last layer. A prediction so depends on the whole set of rows: never predict in batches, but
    call ``adapt`` once and use what it returns.

    Parameters
    ----------
    n_latent : int, default=2
        K, the length of a domain vector.
    conditioning : {"head", "film"}, default="head"
        With "film", z also scales and shifts the hidden units.
    network : {"auto", "paper", "deep", "conv"} or torch.nn.Module, default="auto"
        The kind of h: one dense layer, two with dropout, or convolutions over square images.
        "auto" is "paper", and "deep" with FiLM. A module takes rows of shape (n_rows, n_features),
        and gives features for each. A copy of it is trained, from the weights that it has.
    encoder : "auto" or torch.nn.Module, default="auto"
        η: dense layers, or a module as for ``network``.
    n_hidden, encoder_layers, dropout, learning_rate, batch_size : default="auto"
        The width of the dense layers, the depth of η, the dropout rate in h, Adam's rate and the
        rows of a batch. "auto" follows ``network``; the paper's are 100, 1, 0, 0.001 and 512.
    max_epochs : int, default=300
    min_updates : int, default=8
        The fewest updates in an epoch. A small table is passed over several times.
    validation_fraction : float, default=0.2
        The share of each source that chooses the epoch. With 0, the last epoch is kept.
    preprocessing : {"auto", "none", "l2", "standardise"}, default="auto"
    warm_start : bool, default=False
        Whether ``fit`` continues an earlier run, up to ``max_epochs`` in all.
    device : str, default="cpu"
        Or a PyTorch device, such as "cuda".
    random_state : int, RandomState or None, default=None

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
    module_ : LatentDomainModel
        The torch module, with the best epoch's weights.
    source_domains_ : list of str
    source_posterior_ : Posterior
        ``mean`` and ``std`` of shape (n_sources, n_latent), from all of each source's rows.
    history_ : list of Epoch
    best_epoch_ : int
    validation_score_ : float
        The accuracy of that epoch on the sources' validation rows.

    References
    ----------
    Kumagai and Iwata (2018), "Zero-shot Domain Adaptation without Domain Semantic Descriptors",
    https://arxiv.org/abs/1807.02927. ``zsda_core/latent/model.py`` states its equations.

    Examples
    --------
    >>> from zsda_core.datasets.synthetic import turning_moons
    >>> data = turning_moons()
    >>> X, y, sample_domain = data.pack(target="90")
    >>> model = LatentDomainClassifier(max_epochs=100, random_state=0).fit(X, y, sample_domain)
    >>> unseen = data.rows("90")
    >>> model.score(data.X[unseen], data.y[unseen]) > 0.75
    True
    >>> model.posterior(data.X[unseen]).mean.shape
    (2,)
    """


@dataclass(eq=False, repr=False, kw_only=True)
class LatentDomainRegressor(Regressor, LatentEstimator):
    """``LatentDomainClassifier``'s model and parameters, with a Gaussian likelihood.

    The paper's network is here the one for its regression task: 10 hidden units and a two-layer
    η. ``validation_score_`` is an RMSE in the targets' own unit.

    Parameters
    ----------
    scale_targets : bool, default=True
        Whether the network is trained on standardised targets. Predictions are in their own unit.

    References
    ----------
    Kumagai and Iwata (2018), sections 2 and 4.2.

    Examples
    --------
    >>> from zsda_core.datasets.synthetic import drifting_curves
    >>> data = drifting_curves()
    >>> model = LatentDomainRegressor(random_state=0).fit(*data.pack(target="0.5"))
    >>> unseen = data.rows("0.5")
    >>> model.score(data.X[unseen], data.y[unseen]) > 0.8
    True
    """

    scale_targets: bool = True
