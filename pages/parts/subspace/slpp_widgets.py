"""The widgets that the Subspace, CAPLS and Unseen classes pages share."""

from pages.parts.common import widgets


def dimension() -> None:
    widgets.number(
        "Dimensions kept, d",
        "d",
        help="A subspace is a few weighted sums of the features that stand in for all of them. "
        "d is how many. It is cut down to what the data allow.",
    )


def preprocessing_and_centring() -> None:
    widgets.choice(
        "Preprocessing",
        "preprocessing",
        help="“standardise” gives every column the same spread, and “auto” does so unless they "
        "look like pixels or a network's features. Each row is then scaled to length 1 in any "
        "case, so “none” and “l2” agree here. No label plays a part.",
    )
    widgets.choice(
        "Centring",
        "centring",
        help="The paper centres on the mean of all rows, which scatters a class that holds most of "
        "them. “balanced” centres as if the classes were equally large, and “auto” does so where "
        "one source class is much larger than the others.",
    )


def flattening() -> None:
    widgets.segments(
        "Flatten by",
        "flat",
        help="t-SNE keeps each row beside its neighbours. PCA shows the plane in which the rows "
        "vary most. Eigenvectors are the subspace's own axes, in order of merit; SLPP's first is "
        "nearly the same for all rows.",
    )
    widgets.choice("Across", "across", width=85)
    widgets.choice("Up", "up", width=85)
