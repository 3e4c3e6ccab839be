import json
import sys
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from pages.parts.runtime import visitors

ROOT = Path(__file__).parents[2]


class Page:
    """A page without a browser. ``test`` is Streamlit's AppTest."""

    def __init__(self, name, upload=None, **settings):
        # AppTest renders nothing for a script that ends in st.App.
        self.test = AppTest.from_string("import app\napp.main()", default_timeout=120)
        self.test.session_state["visitor"] = token = f"visitor {id(self)}"
        self.visitor = visitors.find(token)
        self.visitor.uploads.clear()
        if upload is not None:
            self.visitor.keep("data", upload)
            settings = {"data": "upload", **settings}
        self.test.run()
        self.go(name, **settings)

    def go(self, name, **settings):
        self.test.switch_page(str(ROOT / "pages" / f"{name}.py"))
        self.test.query_params = settings
        self.test.session_state["state"].page = None
        return self.run()

    def run(self):
        """Run the page, and again as its jobs finish."""
        while True:
            self.test.run()
            assert not self.test.exception, self.test.exception[0].stack_trace
            if not any((button.key or "").startswith("stop ") for button in self.test.button):
                return self
            for job in list(self.visitor.jobs.values()):
                assert job.finished.wait(120)

    @property
    def settings(self):
        return self.test.session_state["state"].shown

    @property
    def text(self):
        kinds = ("markdown", "caption", "info", "warning", "error", "success")
        return "\n".join(item.value for kind in kinds for item in getattr(self.test, kind))

    @property
    def charts(self):
        """Each chart's figure, as Plotly's JSON, by its key."""
        sent = (json.loads(item.proto.json) for item in self.test.get("bidi_component"))
        return {data["name"]: json.loads(data["figure"]) for data in sent if "figure" in data}


@pytest.fixture
def page(monkeypatch):
    """``page(name, upload=None, **settings)`` opens a page as a link would."""
    # AppTest leaves its script as __main__, which a later test's spawned process would run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    return Page
