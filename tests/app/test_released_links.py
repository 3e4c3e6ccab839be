"""Links to every page, as each release wrote them into the address bar."""

import json
from urllib.parse import parse_qs

import pytest

from tests.release.stored import FIRST, SECOND, read_json
from zsda_core.inspection import tsne

CHARTS = read_json(FIRST / "links.json") | read_json(SECOND / "links.json")
# Start's clicked map has given way to the tilted digits.
RETIRED = {"start-z", "start-map", "start-answers"}
# These charts are now drawn inside a part that follows the hand, which has this name.
MOVED = dict.fromkeys(["behaviour", "scores"], "behaviour")
MOVED |= dict.fromkeys(["pad", "regions-0", "regions-1"], "cloud")


@pytest.mark.parametrize("link", CHARTS, ids=lambda link: link.partition("?")[0])
def test_a_released_link_keeps_its_settings_and_its_charts(page, link, monkeypatch):
    monkeypatch.setattr(tsne, "FRESH", ((10, 1.5),))  # a rough t-SNE is a chart too
    name, _, query = link.partition("?")
    settings = parse_qs(query, keep_blank_values=True)
    shown, retired = page(name, **settings), dict.fromkeys(RETIRED & set(settings))
    if settings.get("learner") == ["1nn"]:
        retired["d"] = None  # left over from another method: this one has no subspace
    assert {key: shown.settings.get(key) for key in settings} == settings | retired
    assert "is not a value" not in shown.text and not shown.test.error
    charts = set(shown.charts)
    if name == "data":  # the counts are one of the shift report's views
        charts |= set(shown.change(**{"shift-view": "Label mix"}).charts)
    sent = [json.loads(item.proto.json) for item in shown.test.get("bidi_component")]
    live = {data["key"] for data in sent if "digest" in data and "key" in data}
    charts |= {chart for chart, part in MOVED.items() if part in live}
    assert set(CHARTS[link]) - RETIRED <= charts
