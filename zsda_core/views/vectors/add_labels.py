"""A held-out domain's labels, revealed one at a time."""

from collections.abc import Iterator

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments import few_labels
from zsda_core.experiments.split import Split
from zsda_core.figures import latent_curves, map_overlays
from zsda_core.figures.parts import Chart, Columns, Notice, Part, Player, Text
from zsda_core.methods.protocols import has_label_vectors
from zsda_core.views.phrases import plain
from zsda_core.views.vectors.scene import MAP_LABEL, WIDTHS, Scene
from zsda_core.words import counted

_MOST_LABELS = 20
# The mixed model on data where labels find the vector, as a link's settings.
WHERE_LABELS_HELP = {
    "data": ["smartwatch"],
    "model": ["Train"],
    "method": ["latent-mixed"],
    "vectors-tab": ["Add labels"],
}
_LEAST_GAIN = 0.02


def domains(split: Split) -> list[str]:
    return [name for name in split.targets if name in split.data.labelled_domains]


def reveal(scene: Scene, domain: str) -> Iterator[list[Part]]:
    """Nothing after each label, and at last the contour and the scores under one player."""
    data, models, metric = scene.data, scene.models, scene.metric
    counts = range(_MOST_LABELS + 1)
    for ours in few_labels.iter_label_curve(models.latent, data, domain, counts):  # noqa: B007
        yield []
    rival = few_labels.label_curve(models.baseline, data, domain, counts)
    captions = [
        f"Using {counted(count, 'label')}: {metric.label} {metric.text(mine.score)}, "
        f"plain rival {metric.text(theirs.score)}"
        for count, mine, theirs in zip(ours.counts, ours.found, rival.found, strict=True)
    ]
    posteriors, known = ours.posteriors, data.labelled_rows(domain)
    if len(known) < len(data.rows(domain)):
        everything = few_labels.predictor_with_labels(models.latent, data, domain, known)
        posteriors = [*posteriors, everything.posterior]
        captions.append(f"Using all {counted(len(known), 'label')}: no row is left to score")
    contours = map_overlays.labels_figure(
        scene.atlas, [each for each in posteriors if each]
    ).to_json()
    means = few_labels.scores_of_the_mean(data, domain, ours) if data.classes is None else None
    scores = latent_curves.label_scores(metric, ours, rival, means).to_json()
    left = Chart(contours, "labels-map", MAP_LABEL, view=f"{scene.zoom} {domain}", player="labels")
    label = "Score against the number of labels"
    right = Chart(scores, "labels-scores", label, view=domain, player="labels")
    player = Player("labels", captions, start=min(5, len(captions) - 1), interval=500)
    yield [
        *_little_gain(scene, ours),
        player,
        Columns([[left], [right]], WIDTHS),
        _note(data, domain),
    ]


def _little_gain(scene: Scene, curve: few_labels.LabelCurve) -> list[Part]:
    """A notice if labels take the paper's model under two points, or two per cent, further."""
    metric, before, after = scene.metric, curve.found[0].score, curve.found[-1].score
    if has_label_vectors(scene.models.latent) or before is None or after is None:
        return []
    gain = after - before if metric.higher_is_better else 1 - after / (before or 1)
    if gain >= _LEAST_GAIN or not curve.counts[-1]:
        return []
    words = (
        f"Labels do next to nothing here: {counted(curve.counts[-1], 'label')} take the "
        f"{metric.label} from {metric.text(before)} to {metric.text(after)}. In the paper's "
        "model, z holds only what the rows show already. The mixed model learns z from labels, "
        "which helps where domains differ in their rule."
    )
    return [Notice(words)]


def _note(data: DomainDataset, domain: str) -> Text:
    n_shown = len(few_labels.set_aside(data, domain, _MOST_LABELS))
    n_scored = len(data.labelled_rows(domain)) - n_shown
    if data.classes is None:
        rival = "adds its mean error on the same labels"
    else:
        rival = "scales each class to its count among the same labels"
    return Text(
        f"These scores use labels of {plain(domain)}, so they are on "
        f"{counted(n_scored, 'other row')} only. Nothing is trained: the labels favour the values "
        f"of z that explain them. The plain rival is the baseline, which {rival}.",
        small=True,
    )
