import base64
import gzip
import re
import shlex
from html import unescape

import numpy as np
import pandas as pd
from typer.testing import CliRunner

from zsda_core import advise, load_dataset
from zsda_core.cli import app
from zsda_core.views.report import report_html

SITES = ["<img src=x> it's", "**b** [a](b)", "-c", "$d$"]
METHODS = ["constant", "linear"]


def table(shift=0.0, n_rows=200):
    rng, site = np.random.default_rng(0), np.arange(n_rows) % 4
    x = rng.normal(size=n_rows) + shift * site
    columns = {"id": [f"person{i}" for i in range(n_rows)], "<u>x</u>": x}
    label = x + rng.normal(size=n_rows)
    return pd.DataFrame(columns | {"place": np.array(SITES)[site], "label": label})


def advice_on(frame, **options):
    data = load_dataset(frame, domain_column="place")
    return advise(data, SITES[3], methods=METHODS, **options)


def body(page):
    return page[page.index("<main>") : page.index("</footer>")]


def charts(page):
    packed = re.findall(r'data-packed="([^"]*)"', page)
    return [gzip.decompress(base64.b64decode(each)).decode() for each in packed]


def test_the_sections_come_in_order_and_names_stay_text():
    advice = advice_on(table(shift=1))
    page = body(report_html(advice))
    assert re.findall("<h2>(.*)</h2>", page) == [
        "The verdict",
        "How the data were read",
        "What shifted",
        "The ranking",
        "What to expect",
        "Warnings",
        "How to repeat it",
    ]
    words = unescape(page).replace("\u2060", "")
    assert all(line in words for line in [*advice.findings, *advice.warnings, *SITES])
    assert "Covariate shift: " in words and "came from memory" in words
    assert not re.search("<img|<u>|<a |<math|<strong>b", page)


def test_no_shift_is_said_only_where_it_was_tested():
    assert "No covariate shift found" in report_html(advice_on(table()))
    page = body(report_html(advice_on(table(n_rows=32))))
    assert "Shift could not be tested" in page and "shift found" not in page


def test_it_holds_no_rows():
    few, many = (body(report_html(advice_on(table(1, n_rows)))) for n_rows in (200, 2000))
    assert "person" not in few + "".join(charts(few))
    assert len(charts(few)) == len(charts(many)) == 3
    for small, large in zip(charts(few), charts(many), strict=True):
        assert len(large) < len(small) + 200


def test_its_command_writes_the_same_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table(shift=1).assign(junk=1).to_csv("my data.csv", index=False, sep=";")
    data = load_dataset("my data.csv", domain_column="place", drop="junk", group_column="")
    options = {"metric": "mae", "ordered": False, "use_labels": 5, "seed": 3}
    page = body(report_html(advise(data, "-c", SITES[:2], methods=METHODS, **options)))
    words = shlex.split(unescape(re.search("<pre>(.*)</pre>", page)[1]))
    result = CliRunner().invoke(app, [*words[1:], "--report", "again.html"])
    assert result.exit_code == 0, result.output
    assert body((tmp_path / "again.html").read_text(encoding="utf-8")) == page


def test_it_never_replaces_the_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table().to_csv("t.csv", index=False)
    before = (tmp_path / "t.csv").read_bytes()
    CliRunner().invoke(app, ["advise", "t.csv", "--domain-column", "place", "--report", "t.csv"])
    assert (tmp_path / "t.csv").read_bytes() == before
