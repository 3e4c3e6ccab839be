"""The page's results as files, and its score for each class."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from pages.parts.common import takeaway
from pages.parts.runtime import jobs
from pages.parts.vectors.view import View
from zsda_core.experiments import exports
from zsda_core.experiments.run import evaluate
from zsda_core.experiments.scripts import script_for
from zsda_core.experiments.trial import Trial
from zsda_core.visible import visible


def _per_class(view: View) -> pd.DataFrame:
    found = evaluate(view.models.latent, view.data, view.split.targets)
    return found.per_class.rename(index=visible)


def take_away(view: View) -> None:
    data, targets = view.data, view.split.targets
    model, recipe = view.models.latent, view.models.recipe
    tables: takeaway.Tables = {}
    if targets:
        tables["predictions"] = lambda: exports.predictions_table(model, data, targets)
        tables = takeaway.of_rows(data, tables)
    tables["domain vectors"] = lambda: exports.vectors_table(model, data, view.atlas.names)
    script = None
    if recipe and not set(model.source_domains_) & set(targets):
        trained_on = replace(view.split, sources=tuple(model.source_domains_))
        script = script_for(Trial.of(recipe.method, trained_on, recipe.seed, recipe.params))
    takeaway.panel(recipe.method if recipe else "latent", tables, model, script)
    if data.task == "classification" and view.split.scored:
        percent = st.column_config.NumberColumn(format="percent")
        per_class = jobs.call(data, "per-class", "Scoring", _per_class, view)
        st.dataframe(per_class, column_config={"accuracy": percent}, width="content")
