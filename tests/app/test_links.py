import pytest


@pytest.mark.parametrize(
    ("name", "value", "fallback"),
    [
        ("data", "/etc/hostname", ["rotated-digits"]),
        ("target", "31", ["30"]),
        ("z", ["nan", "1"], [""]),
        ("z", "1", [""]),
        ("subset", "-1", ["all"]),
        ("landscape", "yes", ["0"]),
    ],
)
def test_an_unknown_value_falls_back_and_says_so(page, name, value, fallback):
    shown = page("vectors", **{name: value})
    assert shown.settings[name] == fallback
    assert f"is not a value for **{name}**" in shown.test.warning[0].value


def test_a_link_to_an_upload_says_that_it_cannot_carry_it(page):
    shown = page("data", data="upload-0123abcd", target="mine")
    assert shown.settings["data"] == ["rotated-digits"]
    assert "Upload it on the Data page" in shown.test.warning[0].value


def test_each_page_has_its_own_default_until_a_choice_carries_across(page):
    shown = page("data")
    assert shown.go("capls").settings["data"] == ["digit-edges"]
    shown.go("data").test.multiselect("set-target").set_value(["75"])
    carried = shown.run().go("vectors").settings
    assert (carried["data"], carried["target"]) == (["rotated-digits"], ["75"])
    shown.go("data").test.selectbox("set-data").set_value("turning-moons")
    assert shown.run().settings["target"] == ["45", "165", "285"]
    assert not shown.test.warning


def test_a_link_says_when_it_leaves_drawn_points_behind(page):
    drawn = page("playground", held="drawn", toy="CAPLS").draw([0, 0, 0], [1, 1, 1])
    opened = page("playground", **drawn.link)
    assert "which no link carries" in opened.text and "which no link carries" not in drawn.text
    again = page("playground", **opened.link)
    assert "which no link carries" not in again.text
