"""The server's settings, from the environment or from Streamlit's secrets."""

import os

import streamlit as st

from zsda_core.datasets.limits import means_on

_GIVEN = os.environ.get("ZSDA_PUBLIC", "")
# Loading the secrets copies them into the environment. Streamlit itself does so too late: only
# after it has imported the app.
_SECRETS = st.secrets.to_dict() if st.secrets.load_if_toml_exists() else {}
_SAID = [said for said in (_GIVEN, str(_SECRETS.get("ZSDA_PUBLIC", ""))) if said.strip()]
# Either place turns public mode on, and neither can turn it off against the other. None if both
# are silent, and the server's address then decides.
PUBLIC = any(map(means_on, _SAID)) if _SAID else None
# How often a page that waits for a job looks for news of it.
POLL_SECONDS = float(os.environ.get("ZSDA_POLL_SECONDS", 0.6))


def megabytes(variable: str, default: int) -> int:
    """In bytes."""
    return int(os.environ.get(variable, default)) * 2**20
