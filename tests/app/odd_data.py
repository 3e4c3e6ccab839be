"""Small data sets that suit the subspace pages badly, each in its own way."""

import base64
import json

import numpy as np

from zsda_core import DomainDataset

MARKUP = ["<b>bold</b>", "[link](x) :red[y]", "%{x} = $1$", "=1+1"]


def blobs(classes=("a", "b", "c"), each=12, width=8, target="field", keep=None, **details):
    """A blob per class in ``lab`` and ``target``. ``keep(y, domain)`` thins the rows."""
    rng = np.random.default_rng(0)
    codes = np.tile(np.arange(len(classes)), 2 * each)
    y, domain = np.array(classes)[codes], np.repeat(["lab", target], len(codes) // 2)
    X = rng.normal(size=(len(classes), width))[codes] + rng.normal(size=(len(y), width))
    X[domain == target] += 0.5
    kept = slice(None) if keep is None else keep(y, domain)
    return DomainDataset(X[kept], y[kept], domain[kept], **details)


def unlabelled_target():
    return blobs(labelled=np.arange(72) < 36)


def new_target_class():
    return blobs(("a", "b", "c", "d"), keep=lambda y, domain: (y != "b") | (domain != "lab"))


def markup_names():
    return blobs(MARKUP, target=MARKUP[0], row_ids=np.array([f"<b>{i}</b>" for i in range(96)]))


ODD = {
    "65 classes": lambda: blobs([f"a long class name {i}" for i in range(65)], 2, 70),
    "two features": lambda: blobs(width=2),
    "one feature": lambda: blobs(width=1),
    "one-row classes": lambda: blobs(each=1),
    "float labels, some blank": lambda: blobs((1.0, 2.0, 7.0, np.nan)),
    "a new target class": new_target_class,
    "markup in names": markup_names,
}


def trace(figure, uid):
    return next(found for found in figure["data"] if found.get("uid") == uid)


def values(array):
    """One of the flat arrays in Plotly's JSON."""
    if isinstance(array, dict):
        return np.frombuffer(base64.b64decode(array["bdata"]), array["dtype"])
    return np.array(array)


def assert_drawn_safely(page):
    assert not page.test.error
    assert page.charts
    assert "<b>" not in json.dumps(page.charts)
    assert "<b>" not in page.text
