"""Take the walk-through's pictures from the real app: ``python -m scripts.record_walkthrough``."""

import io
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from tests import driver

PAGE = driver.ROOT / "docs" / "walkthrough.md"
PICTURES = PAGE.with_suffix("")


def practice_table(folder: str) -> Path:
    """The file that the page's own code writes."""
    (code,) = re.findall(
        r"^```python\n(.*?)^```", PAGE.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )
    subprocess.run([sys.executable, "-c", code], cwd=folder, check=True)
    return Path(folder, "speakers.csv")


def keep(app: driver.Visit, name: str) -> None:
    app.page.mouse.move(0, 0)
    shot = Image.open(io.BytesIO(app.settle().page.screenshot())).convert("RGB")
    shot.quantize(method=Image.Quantize.FASTOCTREE).save(PICTURES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        driver.serve() as (url, _),
        driver.chromium() as browser,
    ):
        app = driver.Visit(browser, url, (1366, 860)).open("data")
        app.press("Bring your own", role="tab")
        app.page.locator("input[type=file]").first.set_input_files(practice_table(folder))
        app.page.get_by_text("Use these data").wait_for()
        keep(app, "upload")
        keep(app.press("Use these data"), "shift")
        app.context.set_default_timeout(600_000)
        keep(app.go("Compare").press("Advise me"), "advice")
