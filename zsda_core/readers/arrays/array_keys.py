"""Which arrays of an .npz or .mat file are the features, the labels and the rest."""

from collections.abc import Collection

from zsda_core.datasets.notes import Cure, ReadError
from zsda_core.readers.file_names import split_name
from zsda_core.readers.options import ReadOptions
from zsda_core.words import listing

# In order of preference.
USUAL = {
    "X": ("x", "fts", "feas", "resnet50_features", "features", "fea"),
    "y": ("y", "labels", "label", "gnd"),
    "domain": ("domain", "domains", "sample_domain"),
    "group": ("groups", "group"),
    "id": ("id", "ids", "row_ids", "sample_id", "sample_ids", "patient_id", "patient_ids"),
}
OPTIONS = {
    "X": "features_key",
    "y": "label_column",
    "domain": "domain_column",
    "group": "group_column",
    "id": "id_column",
}

# An array's key for each role that has one.
Keys = dict[str, str]


def candidates(options: ReadOptions) -> dict[str, tuple[str, ...]]:
    """For each role, the keys to look for, in lower case."""
    keys = dict(USUAL)
    for role, option in OPTIONS.items():
        if (named := getattr(options, option)) is not None:
            keys[role] = (named.lower(), *(USUAL[role] if options.inherits(option) else ()))
    return keys


def plain_keys(found: Collection[str], options: ReadOptions) -> Keys:
    """The keys that the user named, or else the usual ones."""
    spelled = {key.lower(): key for key in found}
    present = {
        role: [spelled[key] for key in keys if key in spelled]
        for role, keys in candidates(options).items()
    }
    return {role: keys[0] for role, keys in present.items() if keys}


def paired_keys(found: Collection[str]) -> dict[str, Keys]:
    """Several domains in one file, by name: Xs and Ys are the source, Xt and Yt the target."""
    owners: dict[str, Keys] = {}
    for key in found:
        content, owner = split_name(key)
        if content in ("X", "y") and owner:
            owners.setdefault(owner.lower(), {}).setdefault(content, key)
    pairs = {owner: keys for owner, keys in owners.items() if "X" in keys}
    has_labels = any("y" in keys for keys in pairs.values())
    return pairs if has_labels or pairs.keys() == {"source", "target"} else {}


def no_such_array(
    name: object, role: str, found: Collection[str], options: ReadOptions
) -> ReadError:
    return ReadError(
        f"{name} has no array named {' or '.join(candidates(options)[role])}. It has: "
        f"{listing(found, 20) or 'nothing'}. Name the right one",
        Cure(OPTIONS[role]),
        files=[str(name)],
    )
