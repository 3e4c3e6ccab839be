"""From a visitor's own files to results that they take away."""

import io
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests import driver

PANEL = "data?data-tab=Bring+your+own"


@pytest.fixture
def table():
    rng, kind = np.random.default_rng(0), np.arange(120) % 2
    frame = pd.DataFrame(2 * np.eye(3)[kind] + rng.normal(0, 0.2, (120, 3)), columns=list("pqr"))
    return frame.assign(
        id=[f"{i:03}" for i in range(120)],
        site=np.repeat(["north", "south", "new"], 40),
        label=np.array(["NA", "007"])[kind],
    )


def offer(visitor, name, content):
    """Put one file in the uploader, in place of any other."""
    uploader = visitor.page.get_by_test_id("stFileUploader")
    if (remove := uploader.get_by_role("button", name="Remove")).count():
        remove.click()
        visitor.settle()
    content = content.encode() if isinstance(content, str) else content
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    uploader.locator("input").set_input_files(file)
    answer = visitor.page.get_by_text("Use these data").or_(visitor.page.get_by_text("not changed"))
    answer.first.wait_for()
    return visitor.settle()


def select(visitor, label, option):
    box = visitor.page.get_by_role("combobox", name=label)
    box.scroll_into_view_if_needed()
    visitor.settle()  # a scroll that is still under way would close the list
    box.click()
    visitor.page.get_by_role("option", name=option, exact=True).click()
    return visitor.settle()


def train_briefly(visitor):
    return visitor.open(f"vectors?data={visitor.address['data'][0]}&epochs=20")


def test_from_a_zip_of_images_to_stepping_capls_with_thumbnails(visit, test_data, tmp_path):
    archive = shutil.make_archive(tmp_path / "office", "zip", test_data, "office-caltech-images")
    visitor = offer(visit(PANEL), "office.zip", Path(archive).read_bytes())
    select(visitor, "Features", "pixels").press("Use these data")
    assert "office: 240 rows of 1,024 features, in 4 domains" in visitor.text
    visitor.go("CAPLS")
    before = visitor.traces("projection")
    visitor.press("Next")
    assert "Step 1" in visitor.page.locator("output").first.inner_text()
    after = visitor.traces("projection")
    assert after != before
    rows = max(after.values(), key=lambda trace: len(trace["customdata"] or []))
    visitor.page.mouse.move(*visitor.pixel("projection", rows["x"][0], rows["y"][0]))
    thumbnail = visitor.chart("projection").locator("[data-row]")
    thumbnail.wait_for()
    assert "url(" in thumbnail.evaluate("element => element.style.backgroundImage")


def test_from_an_unlabelled_target_to_downloaded_predictions(visit, table, tmp_path):
    hidden = table.assign(label=table["label"].where(table["site"] != "new"))
    visitor = offer(visit(PANEL), "herd.csv", hidden.to_csv(index=False, sep=";", decimal=","))
    assert "120 rows (80 labelled) × 3 features" in visitor.text
    train_briefly(visitor.press("Use these data")).press("Take it away", role="tab")
    found = pd.read_csv(visitor.download("Download predictions"), dtype=str, keep_default_na=False)
    assert found["id"].tolist() == table["id"][80:].tolist()
    assert found["predicted"].tolist() == table["label"][80:].tolist()
    hidden.to_csv(tmp_path / "herd.csv", index=False, sep=";", decimal=",")
    script = [sys.executable, visitor.download("Download script")]
    again = subprocess.run(script, cwd=tmp_path, capture_output=True, check=True).stdout
    pd.testing.assert_frame_equal(
        pd.read_csv(io.BytesIO(again), dtype=str, keep_default_na=False), found
    )


def test_a_failed_upload_on_a_public_server_keeps_the_data_and_can_be_put_right(visit, table):
    with driver.serve(
        command=[sys.executable, "-m", "zsda_core.cli", "app", "--public", "--port"]
    ) as (url, _):
        visitor = visit(PANEL, url)
        assert "50MB per file" in visitor.text
        offer(visitor, "first.csv", table.to_csv(index=False)).press("Use these data")
        offer(visitor.press("Bring your own", role="tab"), "cut.xlsx", b"PK\x03\x04")
        assert "cut.xlsx cannot be read" in visitor.text and "first: 120 rows" in visitor.text
        table.loc[3, "q"], table["site"] = np.nan, table["site"].replace("new", "Zürich")
        offer(visitor, "second.csv", table.to_csv(index=False).encode("cp1252"))
        assert "is not utf-8 text" in visitor.text
        select(visitor, "Text encoding", "Western (Windows-1252)")
        assert "row 5, column 'q'" in visitor.text and "first: 120 rows" in visitor.text
        select(visitor, "Missing cells", "Drop their rows")
        assert "Domains: north, south, Zürich" in visitor.text
        assert "second: 119 rows" in visitor.press("Use these data").text
        assert "119 rows (119 labelled)" in visitor.press("Bring your own", role="tab").text
        assert "119 rows (119 labelled)" in visitor.go("Compare").go("Data").text
        assert "119 rows (119 labelled)" in visitor.open(visitor.page.url).text
        select(visitor, "Missing cells", "Drop their columns")
        assert "second: 120 rows of 2 features" in visitor.press("Apply these choices").text


def test_names_from_a_file_stay_text(visit, table):
    """``visit`` itself fails on a script's error, or on a request to another address."""
    html, markdown = '<a href="/trap">x</a><img src="/trap">', "**b** ![i](/trap) :red[r]"
    names = {"new": html, "south": markdown, "NA": "=1+1", "007": "<b>%{x}</b>"}
    hostile = table.replace(names).rename(columns={"p": "[p](/trap)"})
    visitor = offer(visit(PANEL), "`a`.csv", hostile.to_csv(index=False))
    assert html in visitor.text and markdown in visitor.text.replace("\u2060", "")
    assert "[p](/trap)" in visitor.text
    traps = visitor.page.locator('[*|href*="trap"], img[src*="trap"]')
    visitor.press("Use these data").page.get_by_text("Label mix", exact=True).click()
    assert "<b>%{x}</b>" in visitor.settle().chart("counts").text_content()
    assert traps.count() == 0
    visitor.go("CAPLS")
    assert traps.count() == 0
    train_briefly(visitor)
    assert traps.count() == 0
    assert not [url for url in visitor.requests if url.endswith("/trap")]
    exported = visitor.press("Take it away", role="tab").download("Download predictions")
    assert set(pd.read_csv(exported)["predicted"]) == {"'=1+1", "<b>%{x}</b>"}


def test_views_of_an_upload_are_saved_as_pages_on_which_names_stay_text(
    visit, static, table, tmp_path
):
    marked = "</script><i>$x$"  # Short enough to be shown whole.
    table["site"] = table["site"].replace("new", marked)
    table["label"] = table["label"].replace("NA", "<i>NA</i>")
    visitor = offer(visit(PANEL), "<i>herd.csv", table.to_csv(index=False)).press("Use these data")

    def saved():
        assert "This file holds" in visitor.press("Share this view").page.inner_text("body")
        shutil.copy(visitor.download("Save this view as a page"), tmp_path / "saved.html")
        visitor.page.keyboard.press("Escape")
        page = static(tmp_path.as_uri(), "saved.html")
        assert "This file holds" in page.text and "herd" in page.text
        assert not page.page.locator("i, tspan[style*=italic]").count()
        return page

    visitor.go("CAPLS").press("Next").press("Next")
    run = saved()
    assert run.caption.startswith("Step 2:") and run.press("Last").caption.startswith("Step 20:")
    assert "<i>NA</i>" in run.chart(0).text_content()

    train_briefly(visitor).choose("focus", marked)
    atlas = saved()
    assert f"The model at the vector of {marked}" in atlas.text
    # These sites are alike, so their vectors share one spot.
    means = atlas.traces(0)["means"]
    moved = atlas.click_at(0, means["x"][0] + 1, means["y"][0])
    assert f"The model at your point,\non domain {marked}" in moved.text
