"""What the name of a file or of an array says that it holds: Xs, y_train, amazon_labels."""

import re
from pathlib import PurePosixPath
from typing import Literal

Content = Literal["X", "y", "domain", "group", "meta"]

# The earlier line wins: site_a_labels holds labels, and X_target holds features.
_WORDS: list[tuple[Content, str]] = [
    ("y", "y|labels?|lbls?|gnd"),
    ("meta", "meta_?data|meta|info|annotations?|obs|pheno|phenotypes?"),
    ("X", "x|features?|feats?|fts|feas?|vectors?|embeddings?|emb|pcs|matrix|counts|data"),
    ("domain", "domains?|sites?|batch|batches"),
    ("group", "groups?|subjects?"),
    ("y", "targets?"),
]
_PARTS = "src|source|tar|tgt|target|train|tr|test|te|val"
_SHORT = {"s": "source", "t": "target"}


def split_name(name: str) -> tuple[Content | None, str]:
    """What is held, and the rest of the name, which says whose it is.

    Examples
    --------
    >>> split_name("amazon_labels"), split_name("Xs"), split_name("webcam")
    (('y', 'amazon'), ('X', 'source'), (None, 'webcam'))
    """
    name = re.sub(rf"(?i)^([xy])(s|t|\d+|{_PARTS})$", r"\1_\2", name)
    name = re.sub(rf"(?i)^({_PARTS})(x|y|data|labels?|features?)$", r"\1_\2", name)
    for content, words in _WORDS:
        if word := re.search(rf"(?i)(^|[\W_]+)({words})(?=$|[\W_])", name):
            rest = (name[: word.start()] + name[word.end() :]).strip("_-. ")
            return content, _SHORT.get(rest.lower(), rest)
    return None, name


def owner_of(path: PurePosixPath) -> set[str]:
    """The names that a file may share with its partner, as X_train.npy does with y_train.npy."""
    return {f"{path.parent}/{name}".casefold() for name in (split_name(path.stem)[1], path.stem)}


def describes_rows(path: PurePosixPath) -> bool:
    """Whether a file is named as one of labels, domains or other facts about another's rows."""
    return split_name(path.stem)[0] not in (None, "X")
