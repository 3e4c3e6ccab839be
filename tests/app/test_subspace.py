from tests.app.odd_data import assert_drawn_safely, blobs, markup_names


def test_a_pair_of_eigenvectors_has_its_own_controls(page):
    subspace = page("subspace", markup_names(), d="5")
    assert "across" not in subspace.settings
    subspace.test.button_group("set-flat").set_value("eigenvector pair")
    assert_drawn_safely(subspace.run())
    assert subspace.test.selectbox("set-up").options == list("12345")
    assert set(subspace.charts) == {"before", "after", "spectrum"}


def test_regression_is_explained_in_place_of_the_charts(page):
    subspace = page("subspace", data="drifting-curves")
    assert "these labels are numbers" in subspace.text
    assert not subspace.charts


def test_a_pair_of_one_eigenvector_is_explained(page):
    subspace = page("subspace", blobs(), flat="eigenvector pair", across="2", up="2")
    assert "Choose two different axes" in subspace.text
    assert "after" not in subspace.charts
