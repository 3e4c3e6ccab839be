"""Real servers, started in each way and reached through loopback, choose the safe mode."""

import sys

import pytest

from tests import driver
from tests.browser.test_own_data import PANEL, offer

ZSDA = [sys.executable, "-m", "zsda_core.cli", "app", "--host", "0.0.0.0"]
UVICORN = [sys.executable, "-m", "uvicorn", "app:app", "--app-dir", driver.ROOT]
NO_OTHER_HOST = "browser.gatherUsageStats = false\nlogger.hideWelcomeMessage = true"


@pytest.mark.parametrize(
    ("command", "is_public"),
    [(None, True), (UVICORN, True), ([*ZSDA, "--no-public"], False)],
    ids=["streamlit with no address", "uvicorn", "turned off"],
)
def test_a_server_that_others_may_reach_keeps_nothing(
    command, is_public, visit, tmp_path, monkeypatch
):
    # Beside app.py, Streamlit would find the configuration that names an address.
    (script := tmp_path / "app_alone.py").write_bytes((driver.ROOT / "app.py").read_bytes())
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text(NO_OTHER_HOST)
    streamlit = [sys.executable, "-m", "streamlit", "run", script, "--server.port"]
    settings = {"ZSDA_STORE": str(tmp_path / "store"), "PYTHONPATH": str(driver.ROOT)}
    monkeypatch.chdir(tmp_path)
    with driver.serve(command=[*command, "--port"] if command else streamlit, **settings) as (
        url,
        _,
    ):
        app = visit(PANEL, url=url)
        assert ("50MB per file" in app.text) == is_public
        offer(app, "sites.csv", "p,label,site\n1,a,x\n2,b,x\n1,a,y\n2,b,y\n").press(
            "Use these data"
        )
        assert app.address["data"][0].startswith("upload-")
        assert (tmp_path / "store").exists() != is_public
        app.context.close()
