import pytest

from tests.app.odd_data import ODD, assert_drawn_safely, blobs, trace, unlabelled_target, values


@pytest.mark.parametrize("make", [*ODD.values(), unlabelled_target], ids=[*ODD, "no labels"])
def test_every_view_copes_with_odd_data(page, make):
    data = make()
    subspace = page("subspace", data)
    for flat, paint in [("PCA", "class"), ("t-SNE", "domain"), ("eigenvector pair", "class")]:
        assert_drawn_safely(subspace.change(flat=flat, paint=paint))
        assert set(subspace.charts) == {"before", "after", "spectrum"}
        assert len(values(trace(subspace.charts["after"], "target")["x"])) == len(data.X) - len(
            data.rows("lab")
        )


def test_regression_is_explained(page):
    subspace = page("subspace", data="drifting-curves")
    assert "these labels are numbers" in subspace.text
    assert not subspace.charts


def test_with_no_target_the_sources_are_drawn(page):
    subspace = page("subspace", blobs(), target="")
    assert len(values(trace(subspace.charts["after"], "source")["x"])) == 72
    assert "the sources' accuracy" in subspace.text


def test_an_unlabelled_target_is_not_scored(page):
    assert "the target's accuracy" in page("subspace", blobs()).text
    assert "the target's accuracy" not in page("subspace", unlabelled_target()).text


def test_d_starts_wide_for_wide_data_and_is_cut_to_the_rank(page):
    subspace = page("subspace", blobs(width=600))
    assert subspace.settings["d"] == ["128"]
    assert len(values(trace(subspace.charts["spectrum"], "eigenvalues")["y"])) == 36
    assert "d = 36" in subspace.text


def test_a_pair_of_one_eigenvector_is_explained(page):
    subspace = page("subspace", blobs(), flat="eigenvector pair", across="2", up="2")
    assert "Choose two different axes" in subspace.text
    assert "after" not in subspace.charts
