import os
import subprocess
import sys
from pathlib import Path

from zsda_core.views.vectors.scene import Scene

ZOOM_ELSEWHERE = (
    "from zsda_core.views.vectors.scene import Scene; print(Scene(None, 'a model').zoom)"
)


def test_a_zoom_has_one_name_in_every_process_so_that_two_builds_of_a_site_agree():
    elsewhere = subprocess.check_output(
        [sys.executable, "-c", ZOOM_ELSEWHERE],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"PYTHONHASHSEED": "random"},
        text=True,
    )
    assert Scene(None, "a model").zoom == elsewhere.strip()
    assert Scene(None, "another model").zoom != elsewhere.strip()
