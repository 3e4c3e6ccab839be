import pytest

from tests.app.odd_data import ODD, blobs, trace, unlabelled_target, values
from tests.views.slpp_views import Seen, link_to
from zsda_core.views.link import Link
from zsda_core.views.running import at_once
from zsda_core.views.settings import UnsuitedError
from zsda_core.views.subspace import before_after, caveats, eigenvectors
from zsda_core.views.subspace.settings import SubspaceSettings


def read(link):
    return before_after.with_flattening(SubspaceSettings.read(link), link, at_once)


def subspace(upload=None, **chosen):
    settings = read(link_to(upload, **chosen))
    split, pictures = settings.domains.split, before_after.laid_out(settings, at_once)
    seen = Seen(
        [
            before_after.finding(pictures),
            *caveats.notices(split, pictures),
            *before_after.parts(settings, pictures),
            eigenvectors.fold(split.data, pictures.model),
        ]
    )
    seen.settings, seen.in_effect = settings, caveats.settings_in_effect(pictures.model)
    return seen


@pytest.mark.parametrize("query", ["", "target=&seed=3", "flat=eigenvector+pair&up=5&paint=domain"])
def test_settings_come_back_from_their_link(query):
    settings = read(Link.parse(f"subspace?{query}"))
    assert read(Link.parse(settings.link())) == settings


@pytest.mark.parametrize("make", [*ODD.values(), unlabelled_target], ids=[*ODD, "no labels"])
def test_every_picture_copes_with_odd_data(make):
    data = make()
    for flat, paint in [("PCA", "class"), ("t-SNE", "domain"), ("eigenvector pair", "class")]:
        seen = subspace(data, flat=flat, paint=paint)
        seen.assert_safe()
        assert set(seen.charts) == {"before", "after", "spectrum"}
        target = values(trace(seen.charts["after"], "target")["x"])
        assert len(target) == len(data.X) - len(data.rows("lab"))


def test_regression_is_explained():
    with pytest.raises(UnsuitedError, match="these labels are numbers"):
        subspace(data="drifting-curves")


def test_with_no_target_the_sources_are_drawn():
    seen = subspace(blobs(), target="")
    assert len(values(trace(seen.charts["after"], "source")["x"])) == 72
    assert "the sources' accuracy" in seen.text


def test_an_unlabelled_target_is_not_scored():
    assert "the target's accuracy" in subspace(blobs()).text
    assert "the target's accuracy" not in subspace(unlabelled_target()).text


def test_d_starts_wide_for_wide_data_and_is_cut_to_the_rank():
    seen = subspace(blobs(width=600))
    assert seen.settings.slpp.d == 128
    assert len(values(trace(seen.charts["spectrum"], "eigenvalues")["y"])) == 36
    assert "d = 36" in seen.in_effect


def test_the_rows_move_from_before_to_after():
    charts = subspace().charts
    for frame, side in zip(charts["after"]["frames"], ("before", "after"), strict=True):
        assert frame["data"][1]["x"] == trace(charts[side], "target")["x"]


def test_both_sides_show_the_same_rows_by_class_or_by_domain():
    charts = subspace(data="digit-sources", flat="PCA").charts
    before, after = (trace(charts[side], "target") for side in ("before", "after"))
    assert before["customdata"] == after["customdata"] and before["x"] != after["x"]
    assert trace(charts["after"], "means")["text"] == list("0123456789")
    assert len(set(values(after["marker"]["color"]))) == 10
    assert charts["directions"]["data"][1]["text"] == [str(number) for number in range(1, 17)]
    by_domain = subspace(data="digit-sources", flat="PCA", paint="domain").charts["after"]
    assert len(set(trace(by_domain, "target")["marker"]["color"])) == 1


def test_a_pair_of_eigenvectors_stands_beside_the_features_principal_plane():
    pca, pair = (subspace(blobs(), flat=flat).charts for flat in ("PCA", "eigenvector pair"))
    assert pair["after"]["layout"]["yaxis"]["title"]["text"] == "eigenvector 3"
    assert trace(pair["before"], "target")["x"] == trace(pca["before"], "target")["x"]


def test_the_line_under_the_moving_chart_belongs_to_the_frame_shown():
    seen = subspace(blobs(), flat="PCA")
    ((before, after),) = seen.captions
    assert before in seen.text.splitlines() and before != after and after not in seen.text
