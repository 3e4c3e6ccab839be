import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

FOLDER = Path(__file__).parents[1] / "docs" / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))


def tagged(cell, tag):
    return tag in cell.metadata.get("tags", [])


def unsolved_then_solved(path):
    """The notebook with each exercise and its check twice: as handed out, and with the solution."""
    notebook = nbformat.read(path, as_version=4)
    text = (FOLDER / "solutions" / f"{path.stem}.md").read_text(encoding="utf-8")
    solutions = re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    exercises = [i for i, cell in enumerate(notebook.cells) if tagged(cell, "exercise")]
    for place, solution in reversed(list(zip(exercises, solutions, strict=True))):
        check = notebook.cells[place + 1]
        assert tagged(check, "check")
        must_fail = new_code_cell(check.source, metadata={"tags": ["raises-exception"]})
        notebook.cells[place + 1 : place + 1] = [must_fail, new_code_cell(solution)]
    return notebook


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_each_check_fails_until_its_exercise_is_solved(path, tmp_path):
    notebook = unsolved_then_solved(path)
    NotebookClient(notebook).execute(cwd=tmp_path)

    unsolved = [cell for cell in notebook.cells if tagged(cell, "raises-exception")]
    assert len(unsolved) >= 2
    for cell in unsolved:
        assert cell.outputs[-1].get("ename") == "AssertionError", cell.source
    for cell in notebook.cells:
        if tagged(cell, "check"):
            assert cell.outputs[-1].text.startswith("Right")
        if re.search(r"^show_(map|steps)\(", cell.source, re.MULTILINE):
            assert "zsda-player" in cell.outputs[-1].data["text/html"]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_no_output_is_stored(path):
    cells = nbformat.read(path, as_version=4).cells
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
