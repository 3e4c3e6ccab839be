"""Training as it happens, and replayed."""

from collections.abc import Sequence

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.split import Split
from zsda_core.figures import domain_map, latent_curves, map_overlays
from zsda_core.figures.parts import Chart, Columns, Part, Player, Text
from zsda_core.methods.protocols import VectorModel
from zsda_core.metrics import default_metric
from zsda_core.nn.history import Epoch
from zsda_core.views.cache import shared
from zsda_core.views.vectors.scene import MAP_HEIGHT, MAP_LABEL, WIDTHS, Scene
from zsda_core.views.vectors.training import Models, spaced_epochs
from zsda_core.words import sampled

_CURVES_LABEL = "Validation score, log-likelihood and KL by epoch"


def so_far(split: Split, models: Models, sources_only: bool) -> list[Part]:
    """The newest posteriors, and the curves. The sources' are on record, and so cost nothing."""
    model, data = models.latent, split.data
    if sources_only:
        atlas = domain_map.map_epoch(model, models.epochs, data)
    else:
        atlas = domain_map.map_domains(model.latest(), data, split.targets, split.sources)
    curves = latent_curves.training(
        default_metric(data.task), model.history_, models.baseline.history_, model.max_epochs
    )
    left = Chart(domain_map.map_figure(atlas).to_json(), "live-map", MAP_LABEL, MAP_HEIGHT)
    right = Chart(curves.to_json(), "live-curves", _CURVES_LABEL, MAP_HEIGHT)
    return [
        Text(f"Epoch **{models.epochs}** of {model.max_epochs}. Stop at any time to explore."),
        Columns([[left], [right]], WIDTHS),
    ]


@shared
def parts(scene: Scene) -> list[Part]:
    models = scene.models
    return of_model(models.latent, scene.data, scene.atlas, models.baseline.history_, scene.zoom)


def of_model(
    model: VectorModel,
    data: DomainDataset,
    atlas: domain_map.DomainMap,
    baseline: Sequence[Epoch] = (),
    zoom: str = "",
) -> list[Part]:
    """The sources' posteriors and the training curves, under a player that moves by epochs."""
    history, kept, metric = model.history_, model.best_epoch_, default_metric(data.task)
    epochs = sorted({*spaced_epochs(len(history) - 1), kept})

    def caption(epoch: Epoch) -> str:
        score = f"sources' validation {metric.label} {metric.text(epoch.validation_score)}"
        remark = " (kept, and on the map above)" if epoch.number == kept else ""
        return f"Epoch {epoch.number}: {score}, KL {epoch.kl:.2f}{remark}"

    captions = [caption(history[number]) for number in epochs]
    stages = map_overlays.replay_figure(atlas, model, epochs, data).to_json()
    curves = latent_curves.training(metric, history, baseline, cursor=epochs).to_json()
    left = Chart(stages, "replay-map", MAP_LABEL, view=zoom, player="replay")
    right = Chart(curves, "replay-curves", _CURVES_LABEL, player="replay")
    note = (
        "Every posterior starts near the prior, the guess before any data. Training raises the "
        "log-likelihood (how well the labels are predicted) and pays for each departure from the "
        "prior, which KL measures. Validation, on a fifth of each source kept back, chose "
        f"epoch {kept}. That score is on domains that the model knows, and is no estimate for a "
        f"new one. Preprocessing: {model.preprocessor_.kind}."
    )
    return [
        Player("replay", captions, start=epochs.index(kept), interval=350),
        Columns([[left], [right]], WIDTHS),
        Text(sampled(domain_map.MOST_CONTOURS, len(model.source_domains_), "sources"), small=True),
        Text(note, small=True),
    ]
