import os
import subprocess
import sys
from pathlib import Path

from pages.parts.vectors.view import View

ZOOM_ELSEWHERE = "from pages.parts.vectors.view import View; print(View(None, 'a model').zoom)"


def test_a_zoom_has_one_name_in_every_process_so_that_two_builds_of_a_site_agree():
    elsewhere = subprocess.check_output(
        [sys.executable, "-c", ZOOM_ELSEWHERE],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "random"},
        text=True,
    )
    assert View(None, "a model").zoom == elsewhere.strip()
    assert View(None, "another model").zoom != elsewhere.strip()
