"""What can be simulated of Windows. Workers are spawned everywhere, so their tests count too."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from zsda_core.cli.overwriting import guard_outputs
from zsda_core.files import write_text

# With no POSIX modules, and with any use of the default encoding in our code as an error.
LIKE_WINDOWS = """
import sys, warnings
sys.modules.update(dict.fromkeys(["resource", "pwd", "grp"]))
warnings.filterwarnings("error", category=EncodingWarning, module="zsda_core|pages")
from zsda_core.cli import app
from zsda_core.views.lessons import course
[course.read(path) for path in course.files().values()]
for command in sys.argv[1:]:
    assert not app(command.split(), standalone_mode=False)
"""


@pytest.fixture
def held_open(tmp_path, monkeypatch):
    """A file that a spreadsheet has open: Windows lets nothing move it, or take its place."""

    def refuse(source, target):
        raise PermissionError(errno.EACCES, "Access is denied", str(source))

    (path := tmp_path / "predictions.csv").write_bytes(b"earlier")
    monkeypatch.setattr(Path, "replace", refuse)
    monkeypatch.setattr(Path, "rename", refuse)
    return path


def test_a_file_that_is_open_elsewhere_is_refused_before_the_work(held_open):
    with pytest.raises(ValueError, match="another program has it open"), guard_outputs(held_open):
        pytest.fail("The work began.")


def test_a_file_that_is_opened_meanwhile_is_named_and_stays_whole(held_open):
    with pytest.raises(OSError, match=r"predictions\.csv.*another program has it open"):
        write_text(held_open, "later")
    assert [path.read_bytes() for path in held_open.parent.iterdir()] == [b"earlier"]


@pytest.mark.slow
def test_commands_need_neither_posix_modules_nor_a_default_encoding(tmp_path):
    rows = [f"{i % 2 + i / 99},{'猫é'[i % 2]},{('Łódź', 'north')[i // 20]}" for i in range(40)]
    (tmp_path / "t.csv").write_bytes("\r\n".join(["größe,label,site", *rows]).encode())
    commands = (
        "run t.csv --method linear --target north --save m.safetensors --script s.py --json",
        "predict m.safetensors t.csv --predictions p.csv",
    )
    subprocess.run(
        [sys.executable, "-X", "warn_default_encoding", "-c", LIKE_WINDOWS, *commands],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])},
        check=True,
    )
    written = (tmp_path / "p.csv").read_bytes()
    assert "猫".encode() in written and "Łódź".encode() in written and b"\r\r" not in written
