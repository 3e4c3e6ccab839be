import functools
import json
import sys
import time
import uuid
from pathlib import Path

import pytest
from streamlit.components.v2 import manifest_scanner
from streamlit.testing.v1 import AppTest, local_script_runner
from streamlit.testing.v1.local_script_runner import require_widgets_deltas

from pages.parts.common import split_picker
from pages.parts.runtime import visitors
from pages.parts.runtime.work import Work
from tests.views.conftest import no_layout_is_computed  # noqa: F401
from zsda_core.inspection import probes

ROOT = Path(__file__).parents[2]


class Page:
    """A page without a browser. ``test`` is Streamlit's AppTest."""

    patience = 300  # seconds for all the jobs of a run

    def __init__(self, name, upload=None, visitor=None, **settings):
        # AppTest renders nothing for a script that ends in st.App.
        self.test = AppTest.from_string("import app\napp.main()", default_timeout=self.patience)
        self.test.session_state["visitor"] = token = visitor or uuid.uuid4().hex
        self.token, self.visitor = token, visitors.find(token)
        if upload is not None:
            self.visitor.keep(split_picker.upload_name(upload), upload)
            settings = {"data": split_picker.upload_name(upload), **settings}
        self.go(name, **settings)

    def change(self, **settings):
        """Open this page's address, with some settings changed."""
        return self.go(self.name, **(self.link | settings))

    def press(self, label):
        next(button for button in self.test.button if button.label == label).click()
        return self.run()

    def draw(self, *dabs):
        """As clicks on the Playground's pad would."""
        self.visitor.work[Work("drawing")] = [[], [json.dumps(dabs)]]
        return self.run()

    def open_state_file(self, content):
        self.test.session_state["share"] = True
        self.test.run().file_uploader[-1].set_value(("state.json", content.encode(), ""))
        self.test.session_state["share"] = True
        return self.run()

    def go(self, name, **settings):
        """Follow a link or, with no settings, the navigation bar."""
        self.test.switch_page(str(ROOT / "pages" / f"{name}.py"))
        self.test.query_params = settings
        if "state" in self.test.session_state:
            self.test.session_state["state"].page = ""
        return self.run()

    def run(self):
        """Run the page, and again as its jobs finish."""
        deadline = time.monotonic() + self.patience
        while True:
            self.test.run()
            assert not self.test.exception, self.test.exception[0].stack_trace
            if not any((button.key or "").startswith("stop ") for button in self.test.button):
                return self
            assert time.monotonic() < deadline
            # A tab that stays silent counts as closed, and its jobs are dropped.
            for job in list(self.visitor.jobs.values()):
                job.finished.wait(visitors.RELOAD_SECONDS / 4)

    @property
    def name(self):
        return self.test.session_state["state"].page

    @property
    def settings(self):
        return self.test.session_state["state"].current.shown

    @property
    def link(self):
        return self.test.session_state["state"].link()

    @property
    def text(self):
        kinds = ("markdown", "caption", "info", "warning", "error", "success")
        return "\n".join(item.value for kind in kinds for item in getattr(self.test, kind))

    def component(self, field):
        """The data sent to the first of the browser's parts that has this field."""
        sent = (json.loads(item.proto.json) for item in self.test.get("bidi_component"))
        return next(data for data in sent if field in data)

    @property
    def charts(self):
        """Each chart's figure, as Plotly's JSON, by its key."""
        sent = (json.loads(item.proto.json) for item in self.test.get("bidi_component"))
        return {data["name"]: json.loads(data["figure"]) for data in sent if "figure" in data}


def wait_for_the_script(runner, timeout):
    """AppTest's own wait looks every millisecond, and takes the interpreter from the script."""
    runner._script_thread.join(timeout)
    require_widgets_deltas(runner, 1)


@pytest.fixture(scope="session", autouse=True)
def digits_turned_once():
    """Several pages probe their models with the same digits, at the same 37 angles."""
    rotations = probes.rotations
    kept = functools.cache(lambda *which: list(rotations(*which)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(probes, "rotations", lambda *which: iter(kept(*which)))
        yield


@pytest.fixture
def page(monkeypatch):
    """``page(name, upload=None, **settings)`` opens a page as a link would.

    With ``visitor=other.token``, it is a second tab of that browser, or a reload.
    """
    # AppTest leaves its script as __main__, which a later test's spawned process would run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    # Each AppTest would read every installed package's metadata, to find components. We use none.
    monkeypatch.setattr(manifest_scanner, "scan_component_manifests", list)
    monkeypatch.setattr(local_script_runner, "require_widgets_deltas", wait_for_the_script)
    # The queues would ask every earlier test's visitor whether they still want a job.
    monkeypatch.setattr(visitors, "_visitors", {})
    return Page
