"""The page's results as files, and its score for each class."""

import streamlit as st

from pages.parts.vectors.view import View
from zsda_core.experiments import exports, metrics
from zsda_core.experiments.run import evaluate
from zsda_core.persistence import model_to_bytes


def take_away(view: View) -> None:
    data, targets, model, recipe = (
        view.data,
        view.split.targets,
        view.models.latent,
        view.models.recipe,
    )
    with st.container(horizontal=True):
        st.download_button(
            "Download predictions",
            lambda: exports.to_csv(exports.predictions_table(model, data, targets)),
            "predictions.csv",
            disabled=not targets,
            on_click="ignore",
        )
        st.download_button(
            "Download domain vectors",
            lambda: exports.to_csv(exports.vectors_table(model, data, view.atlas.names)),
            "domain-vectors.csv",
            on_click="ignore",
        )
        st.download_button(
            "Download the model",
            lambda: model_to_bytes(model),
            "model.safetensors",
            on_click="ignore",
        )
    if recipe and not set(model.source_domains_) & set(targets):
        source, scored = data.origin or data.name, view.split.scored or not targets
        script = exports.repeat_script(
            recipe.method,
            source,
            targets,
            model.source_domains_,
            recipe.seed,
            recipe.params,
            scored,
        )
        st.code(script, wrap_lines=True)
        st.download_button("Download this script", script, "repeat.py", on_click="ignore")
    if data.task == "classification" and view.split.scored:
        per_class = metrics.class_scores(*evaluate(model, data, targets).labelled_pairs)
        percent = st.column_config.NumberColumn(format="percent")
        st.dataframe(per_class, column_config={"accuracy": percent}, width="content")
