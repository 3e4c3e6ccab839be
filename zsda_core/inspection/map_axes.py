"""What changes along each axis of a map, in a sentence."""

import numpy as np
import pandas as pd
from sklearn.feature_selection import f_regression

from zsda_core.inspection.explanations import EXPLAINS, LEAST_DOMAINS, is_number, known_values
from zsda_core.inspection.latent_space import Plane
from zsda_core.inspection.map_reading import MapReading
from zsda_core.words import listing

ARBITRARY = "The axes' sign and rotation are arbitrary: another seed may mirror or turn the map."
# Something follows an axis if it accounts for this share of the domains' variance along it.
_LEAST_SHARE = 0.3
_MOST_FEATURES = 3


def sentences(reading: MapReading, plane: Plane) -> list[str]:
    """One for each axis: the attributes and the columns that change along it."""
    if len(reading.names) < LEAST_DOMAINS:
        return ["The domains are too few to tell what changes along an axis."]
    places = plane.project(reading.posterior.mean)
    ways = ["Rightwards"] if plane.is_line else ["Rightwards", "Upwards"]
    found = []
    for way, title, along in zip(ways, plane.titles, places.T, strict=False):
        place = pd.Series(along, reading.names)
        changes = [*_attribute_changes(reading, place), *_column_changes(reading, place)]
        what = "; ".join(changes) or "nothing that is known of the domains changes steadily"
        found.append(f"{way} ({title}), {what}.")
    return found


def _attribute_changes(reading: MapReading, place: pd.Series) -> list[str]:
    found = []
    for name in [each.name for each in reading.ranking if each.verdict == EXPLAINS][:2]:
        values = known_values(reading.values[name].reindex(place.index))
        along = place[values.index]
        if not along.var():
            continue
        if is_number(values):
            correlation = along.corr(values)
            share, change = correlation**2, "rises" if correlation > 0 else "falls"
        else:
            by_kind = along.groupby(values.astype(str))
            share, middles = by_kind.transform("mean").var() / along.var(), by_kind.mean()
            change = f"goes from {middles.idxmin()} to {middles.idxmax()}"
        if share >= _LEAST_SHARE:
            found.append(f"{name} {change}")
    return found


def _column_changes(reading: MapReading, place: pd.Series) -> list[str]:
    """Of the columns whose means follow the axis beyond chance, those that move furthest."""
    means = reading.column_means
    if means is None or not place.var():
        return []
    means = means.loc[:, means.std() > 1e-6]
    if means.empty:
        return []
    correlation, p_values = means.corrwith(place), f_regression(means.to_numpy(), place)[1]
    follows = (correlation**2 >= _LEAST_SHARE) & (p_values < 0.05 / len(p_values))
    moves = (correlation * means.std())[follows]
    if reading.data and reading.data.image_shape:
        return ["the mean image changes"] if len(moves) else []
    largest = moves.iloc[np.argsort(-moves.abs().to_numpy())[:_MOST_FEATURES]]
    ways = {"higher": largest.index[largest > 0], "lower": largest.index[largest < 0]}
    phrases = [f"{way} in {listing(names)}" for way, names in ways.items() if len(names)]
    return [f"the rows are {', and '.join(phrases)}"] if phrases else []
