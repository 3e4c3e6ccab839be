from tests.app.conftest import no_layout_is_computed  # noqa: F401
