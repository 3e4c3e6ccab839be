import pytest

from tests.app.odd_data import ODD, assert_drawn_safely, blobs, new_target_class


@pytest.mark.parametrize("make", ODD.values(), ids=ODD)
def test_every_tab_copes_with_odd_data(page, make):
    unseen = page("unseen", make())
    assert_drawn_safely(unseen)
    for tab, flat in [("Confusion", "t-SNE"), ("Take away", "eigenvector pair")]:
        settings = {"unseen-tab": tab, "flat": flat, "mark": "right or wrong"}
        assert_drawn_safely(unseen.change(**settings))


def test_a_method_that_needs_known_classes_says_so(page):
    unseen = page("unseen", blobs(), learner="mr", known="")
    assert "known" in unseen.test.error[0].value
    assert not unseen.charts


def test_another_seed_draws_other_known_classes(page):
    unseen = page("unseen", blobs(tuple("abcdefgh")))
    first = unseen.settings["known"]
    assert len(first) == 4
    unseen.test.number_input(key="set-seed").set_value(1)
    assert unseen.run().settings["known"] != first


def test_a_method_with_no_subspace_has_no_d_and_no_eigenvectors(page):
    unseen = page("unseen", blobs(), learner="1nn")
    assert not unseen.test.slider and not {"d", "centring"} & set(unseen.settings)
    assert unseen.test.button_group("set-flat").options == ["t-SNE", "PCA"]


def test_unseen_classes_says_that_it_leaves_new_classes_out(page):
    assert "are left out of the test" in page("unseen", new_target_class()).text


def test_no_axis_is_offered_that_the_subspace_lacks(page):
    shown = page("unseen", learner="lda", flat="eigenvector pair")
    assert len(shown.test.selectbox("set-across").options) == 9
