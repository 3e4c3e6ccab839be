import numpy as np


def test_each_control_changes_what_is_drawn(visit):
    visitor = visit("subspace?data=digit-sources&flat=PCA").unfold("The directions")
    visitor.page.mouse.wheel(0, -2000)
    visitor.settle()
    left, right = (visitor.chart(side).bounding_box() for side in ("before", "after"))
    assert left["y"] == right["y"] <= 768 - right["height"]
    assert len(set(visitor.traces("after")["target"]["color"])) == 10

    visitor.press("domain", "radio")
    assert len(set(visitor.traces("after")["target"]["color"])) == 1

    eigenvalues = visitor.traces("spectrum")["eigenvalues"]["y"]
    visitor.slide("d", "ArrowLeft")
    np.testing.assert_allclose(visitor.traces("spectrum")["eigenvalues"]["y"], eigenvalues[:15])
    assert "variance in 15 dimensions" in visitor.text

    visitor.press("eigenvector pair", "radio")
    assert "eigenvector 3" in visitor.chart("after").text_content()
    assert visitor.chart("after").bounding_box()["y"] == right["y"]

    visitor.press("sources", "radio")
    assert visitor.chart("after").locator(".scatterlayer .point").count() == 1200 + 10
    assert not visitor.traces("after")["target"].get("x")


def test_the_player_moves_the_rows_from_before_to_after(visit):
    visitor = visit("subspace")
    before, after = (visitor.traces(side)["target"]["x"] for side in ("before", "after"))
    assert visitor.press("Back").traces("after")["target"]["x"] == before != after
    assert visitor.caption.startswith("Before SLPP")
