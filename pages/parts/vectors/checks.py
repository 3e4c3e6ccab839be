"""Whether the vectors matter, whether the map is real, and why a domain lies where it does."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from pages.parts.common import controls, live
from pages.parts.common.selection import Split
from pages.parts.common.text import plain, score_name
from pages.parts.runtime import jobs
from pages.parts.runtime.cache import shared
from pages.parts.runtime.lanes import TRAINING
from pages.parts.vectors.explorer import MAP_LABEL
from pages.parts.vectors.models import Recipe
from pages.parts.vectors.view import View
from zsda_core.experiments.run import iter_fit
from zsda_core.figures import domain_map, latent_curves, samples, tables
from zsda_core.inspection import latent_space
from zsda_core.registry import make_estimator


def _swap_figure(view: View) -> Iterator[str]:
    atlas, regression = view.atlas, view.data.task == "regression"
    scores = latent_space.swap_scores(
        view.models.latent, view.data, atlas.names, atlas.posterior.mean
    )
    form = ".3g" if regression else ".0%"
    yield tables.heat_table(scores, "scored on", "with the vector of", form, regression).to_json()


def swaps(view: View) -> None:
    st.markdown(
        f"The {score_name(view.data.task)} on each domain under each domain's vector. If the "
        "vectors matter, the diagonal is best. Scores on sources include training rows."
    )
    figure, _ = jobs.run("swaps", "Scoring", _swap_figure, view)
    if figure:
        live.chart(figure, "swaps", "Scores of each vector on each domain", 440)


Refits = dict[str, domain_map.DomainMap]


def _refits(split: Split, recipe: Recipe) -> Iterator[Refits]:
    """Maps from two other seeds, and last the control's."""
    data, done = split.data, Refits()
    shuffled = latent_space.with_shuffled_domains(data, split.sources)
    runs = {
        f"seed {seed}": (data, split.targets, seed) for seed in (recipe.seed + 1, recipe.seed + 2)
    }
    for name, (rows, targets, seed) in (runs | {"control": (shuffled, (), recipe.seed)}).items():
        model = make_estimator(recipe.method, data.task, seed, **recipe.params)
        for _ in iter_fit(model, rows, targets, split.sources):
            yield done
        done = done | {name: domain_map.map_domains(model, rows, targets, split.sources)}
    yield done


def reality(view: View) -> None:
    st.markdown(
        "A real pattern comes back under other seeds, and goes when the rows' domain names are "
        "shuffled. Refits are turned and mirrored to match, since z's axes mean nothing."
    )
    recipe, split = view.models.recipe, view.split
    if recipe is None or set(view.models.latent.source_domains_) != set(split.sources):
        st.info("This needs a model that was trained here on the chosen sources: choose *Train*.")
        return
    if not controls.toggle("Train two refits and a control", "refits"):
        return
    maps, _ = jobs.run("refits", "Refitting", _refits, split, recipe, lane=TRAINING)
    others = {n: found.posterior.mean for n, found in (maps or {}).items() if n != "control"}
    left, right = st.columns(2)
    with left:
        live.chart(
            domain_map.refits_figure(view.atlas, others), "refits", MAP_LABEL, view=view.zoom
        )
        st.caption(_spread("This model", view.atlas))
    with right:
        if control := (maps or {}).get("control"):
            control = replace(control, colours=[domain_map.GREY] * len(control.names))
            live.chart(domain_map.map_figure(control), "control", "The control's posteriors")
            warning = latent_space.collapse_warning(control.posterior) or ""
            st.caption(f"{_spread('With shuffled names', control)} {warning}")


def _spread(who: str, atlas: domain_map.DomainMap) -> str:
    return f"{who}: the means spread over {latent_space.separation(atlas.posterior):.2f} σ."


@shared
def _portrait(view: View, domain: str) -> dict[str, str]:
    atlas, data = view.atlas, view.data
    means, others = atlas.posterior.mean, [name for name in atlas.names if name != domain]
    distances = pd.Series(
        np.linalg.norm(means - means[atlas.names.index(domain)], axis=1), atlas.names
    )
    gaps = latent_space.differing_features(data, domain, others)
    if data.image_shape:
        differences = samples.pixel_values(gaps.to_numpy().reshape(data.image_shape))
    else:
        largest = gaps.iloc[np.argsort(-gaps.abs().to_numpy())[:8]]
        differences = latent_curves.ranking(largest, "its mean minus the others', in σ")
    figures = {
        "Nearest domains": latent_curves.ranking(distances[others].nsmallest(8), "distance in z"),
        "Features that differ most": differences,
        "Labels": samples.label_counts(data, [domain]),
    }
    return {title: figure.to_json() for title, figure in figures.items()}


def portrait(view: View) -> None:
    names = view.atlas.names
    if len(names) < 2:
        st.info("This compares one domain with the others, and there is only one.")
        return
    domain = controls.choice(
        "Domain", "about", names, (*view.split.targets, names[0])[0], width=220
    )
    st.markdown(f"**{plain(domain)}** has {len(view.data.rows(domain)):,} rows.")
    for i, (column, (title, figure)) in enumerate(
        zip(st.columns(3), _portrait(view, domain).items(), strict=True)
    ):
        with column:
            st.markdown(title)
            live.chart(figure, f"portrait-{i}", title, 280)
