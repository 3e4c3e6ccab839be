import numpy as np
import pandas as pd
import pytest

from tests.app.odd_data import ODD, blobs, new_target_class, trace, unlabelled_target, values
from tests.views.slpp_views import Seen, link_to, percentages
from zsda_core import load_dataset
from zsda_core.experiments.run import evaluate, fit_method
from zsda_core.figures.style import MAX_POINTS
from zsda_core.views.capls import branches, charts, findings, phases, picked_rows, tabs
from zsda_core.views.capls.edits import Edits
from zsda_core.views.capls.exhibits import FIGURES
from zsda_core.views.capls.settings import CaplsSettings, finished_run
from zsda_core.views.link import Link
from zsda_core.views.running import at_once
from zsda_core.views.settings import UnsuitedError
from zsda_core.views.subspace import caveats


class Run:
    """A finished run, with its settings."""

    def __init__(self, link, edits=None):
        settings = CaplsSettings.read(link)
        self.split, self.trunk = settings.domains.split, finished_run(settings, at_once)
        self.settings = settings.with_branches(link, self.trunk, edits or Edits())

    def branch(self, name):
        plan, way = self.settings.plans[name], self.settings.flattening
        return at_once("", "", branches.recordings, self.split, self.trunk, plan, way)

    def lead(self):
        split, run = self.split, self.trunk
        return Seen(
            [
                findings.finding(split, run),
                *caveats.notices(split, run),
                charts.projection(split, run, self.settings.shade),
                *charts.below_projection(split, run),
                *tabs.accuracy(run),
            ]
        )


def capls(upload=None, edits=None, **settings):
    return Run(link_to(upload, **settings), edits)


@pytest.mark.parametrize(
    "query",
    ["", "steps=3&flat=PCA&step=1.33&rules=&capls-tab=Rows&rows=1800.1801.1802.1803&rows-page=2"],
)
def test_settings_come_back_from_their_link(query):
    settings = Run(Link.parse(f"capls?{query}")).settings
    again = Link.parse(settings.link())
    assert Run(again).settings == settings and not again.notices


@pytest.mark.parametrize("method", ["capls", "capls-lda", "capls-sp"])
def test_the_score_is_the_librarys_on_every_row(method):
    seen, data = capls(variant=method, steps=3, flat="PCA").lead(), load_dataset("digit-edges")
    model = fit_method(method, data, "mnist", n_components=16, n_iter=3)
    baseline = fit_method("slpp", data, "mnist", n_components=16)
    assert f"to **{evaluate(model, data, 'mnist').score:.1%}** at step 3" in seen.text
    assert f"**{evaluate(baseline, data, 'mnist').score:.1%}** for source-only SLPP" in seen.text
    figure = seen.charts["projection"]
    drawn = sum(len(values(trace(figure, uid)["x"])) for uid in ("source", "target"))
    assert drawn <= MAX_POINTS
    assert f"Drawing {drawn:,} of 3,597 rows" in seen.text
    assert len(figure["frames"]) == len(seen.charts["accuracy"]["frames"]) == 4


def test_the_first_view_gains_15_points_in_a_faithful_picture():
    run = capls()
    seen = run.lead()
    first, last, *_ = percentages(seen.text, "Accuracy goes from")
    assert last >= max(90, first + 15)
    shares = [percentages(line, "right nearest class mean")[0] for line in seen.captions[0]]
    assert len(shares) == 21 and shares[0] >= 75 and shares[-1] >= 95
    assert "balanced" not in seen.text and not seen.warnings
    assert not findings.sign_of_trouble(run.trunk)


def test_each_tab_counts_what_the_step_did():
    data, run = load_dataset("digit-edges"), capls()
    steps = fit_method("capls", data, "mnist", n_components=16).steps_
    truth, old, new = data.y[data.rows("mnist")], steps[2].pseudo_labels, steps[3].pseudo_labels
    parts = [*tabs.flips(run.trunk), *tabs.confusion(run.trunk)]
    drawn = Seen([charts.confidences(run.split, run.trunk), *parts]).charts
    at_3 = {key: chart["frames"][3]["data"] for key, chart in drawn.items()}
    cut_offs = [steps[2].confidence[steps[3].selected & (old == c)].min() for c in range(10)]
    assert values(at_3["confidences"][1]["y"]) == pytest.approx(cut_offs)
    flips = {bar["name"]: values(bar["y"])[3] for bar in drawn["flips"]["data"][1:]}
    assert flips["better"] == ((old != truth) & (new == truth)).sum()
    assert flips["worse"] == ((old == truth) & (new != truth)).sum()
    commonest = sum(bar["x"][0] for bar in at_3["flip-pairs"])
    assert commonest == np.bincount((old * 10 + new)[old != new]).max()
    matrix = values(at_3["confusion"][0]["z"]).reshape(10, 10)
    np.testing.assert_array_equal(matrix, pd.crosstab(truth, new))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"data": "drifting-curves"}, "these labels are numbers"),
        ({"data": "digit-sources", "target": ""}, "Choose a held-out domain"),
    ],
)
def test_unsuitable_choices_are_explained(settings, words):
    with pytest.raises(UnsuitedError, match=words):
        capls(**settings)


@pytest.mark.parametrize("make", [*ODD.values(), unlabelled_target], ids=[*ODD, "no labels"])
@pytest.mark.parametrize("shade", ["pseudo-label", "domain", "true class", "right or wrong"])
def test_every_colouring_copes_with_odd_data(make, shade):
    capls(make(), steps=2, shade=shade).lead().assert_safe()


def test_no_labels_means_no_score():
    seen = capls(unlabelled_target(), steps=2).lead()
    assert "No target labels to score against" in seen.text
    names = [curve.get("name") for curve in seen.charts["accuracy"]["data"][1:]]
    assert names == ["selected", "changed since step 0"]


def test_a_class_that_the_source_lacks_is_named_and_scored():
    run = capls(new_target_class(), steps=2)
    assert "The sources lack the held-out classes b" in run.lead().text
    assert tabs.class_accuracies(run.trunk).loc["b"].tolist() == [12, 0, 0]


def test_two_features_get_a_word():
    assert "With 2 features, SLPP has little to work with" in capls(blobs(width=2)).lead().text


def test_the_warning_comes_only_with_restless_labels():
    restless, calm = capls(data="digit-sources", flat="PCA"), capls(blobs(width=60), flat="PCA")
    assert "had changed their pseudo-label" in Seen(findings.sign_of_trouble(restless.trunk)).text
    assert not findings.sign_of_trouble(calm.trunk)


@pytest.mark.parametrize(("choice", "words"), [("auto", "standardised"), ("none", "not rescaled")])
def test_preprocessing_reaches_the_fit(choice, words):
    model = capls(blobs(), steps=2, preprocessing=choice).trunk.model
    assert f"columns are {words}" in caveats.settings_in_effect(model)


def test_each_rule_gets_a_curve_from_the_branch_on():
    run = capls(steps=3, flat="PCA", branch=1, rules=["all", "global", "none", "lda"])
    chart = branches.comparison(run.trunk, {name: run.branch(name) for name in run.settings.plans})
    lines = Seen([chart]).charts["comparison"]["data"][1:]
    trunk, *curves = (values(line["y"]) for line in lines)
    assert [curve[0] for curve in curves] == [trunk[1]] * 4
    assert len({curve[1] for curve in [trunk[1:], *curves]}) == 5
    np.testing.assert_allclose(curves[2][1:], trunk[0])


def test_phases_give_the_trunks_rule_before_a_fork():
    run = capls(blobs(), steps=4, branch=2)
    text = Seen(phases.cards(run.trunk, run.branch("all"))["select"]).text
    assert "Select, up to step 2.** In each class" in text
    assert "Select, from step 3.** Take all" in text


def test_edits_are_stored_as_texts_and_the_newest_edit_of_a_row_holds():
    trunk = capls(blobs(), steps=4).trunk
    edits = Edits(2).correcting({41: "a", 40: "b"}).banning([50, 41, 42]).correcting({42: "c"})
    assert edits.texts == ["2", "40=b", "42=c", "41", "50"]
    assert Edits.parse(edits.texts, trunk) == edits
    for bad in (["2", "40=z"], ["2", "3=a"], ["2", "999"], ["-1", "40"]):
        with pytest.raises((ValueError, KeyError)):
            Edits.parse(bad, trunk)


def test_by_default_the_page_follows_the_edits():
    settings = capls(blobs(), Edits(2).banning([40]), steps=4).settings
    assert (settings.branch, settings.follow) == (2, "edited")
    assert list(settings.plans) == ["edited", "all"]


def test_picked_rows_are_shown_a_page_at_a_time():
    run = capls(blobs(), steps=2, capls_tab="Rows", rows="40.41.42.43.44", rows_page=2)
    rows, which = picked_rows.in_question(run.settings, run.trunk)
    assert "**5 picked.**" in which.markdown
    shown = picked_rows.on_page(rows, run.settings)
    (table,) = Seen(picked_rows.neighbours(run.split, run.trunk, shown)).tables
    assert table["target row"].tolist() == ["row 43: b", "row 44: c"]


def test_a_lessons_figure_opens_the_page_on_its_tab_and_its_run():
    link = link_to(blobs(), steps=2, step=1, follow="all")
    settings = FIGURES["confidences"](link, at_once).settings
    assert (settings.capls_tab, settings.step, settings.follow) == ("Confidence", 1, "original")
