import pandas as pd
import pytest

from zsda_core.files import ASSETS
from zsda_core.reproduce.result_tables import read_results


def test_stored_results_show_ours_beside_the_papers(visit):
    table = read_results(ASSETS / "results.json")[0]
    mean = table.cell("Mean", table.methods[0])
    visitor = visit("compare")
    ours, papers = list(visitor.traces("means").values())[:2]
    assert (ours["x"], papers["x"]) == ([mean.mean], [mean.paper])
    assert visitor.chart("stored").locator(".errorbar path").count() >= len(table.cells)

    visitor.choose("experiment", "CAPLS, Table II")
    assert "MEDA (quoted)" in visitor.chart("means").inner_text()
    assert "newer weights" in visitor.text


def test_a_visitor_runs_a_comparison_and_downloads_it(visit):
    visitor = visit("compare?data=turning-moons&trials=2&length=20")
    visitor.press("Run your own", role="tab").press("Run")
    assert "Done: 6 of 6 fits" in visitor.text
    drawn = [trace["x"][0] for trace in visitor.traces("compare-held-out").values()]
    saved = pd.read_csv(visitor.unfold("The numbers").download("Download table"))
    assert saved["method"].tolist()[:2] == ["Latent domain vectors", "Baseline"]
    assert saved["mean"].tolist() == pytest.approx(drawn)


def test_the_advice_downloads_as_a_report_that_draws_offline(visit, static, tmp_path):
    visitor = visit("compare?data=turning-moons&view=Advice&simplest=2")
    (tmp_path / "report.html").write_bytes(visitor.download("Download report").read_bytes())
    page = static(tmp_path.as_uri(), "report.html").page
    # The constant model's interval has no width, and so does not count as visible.
    page.wait_for_selector(".errorbar path", state="attached")
    assert "zsda advise turning-moons" in page.inner_text("pre")
