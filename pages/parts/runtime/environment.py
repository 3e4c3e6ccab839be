"""The server's settings, from the environment or from Streamlit's secrets."""

import os

import streamlit as st

from zsda_core.datasets.limits import means_on

_GIVEN = os.environ.get("ZSDA_PUBLIC", "")
# Loading the secrets copies them into the environment. Streamlit itself does so too late: only
# after it has imported the app.
_SECRETS = st.secrets.to_dict() if st.secrets.load_if_toml_exists() else {}
# Either place turns public mode on, and neither can turn it off against the other.
PUBLIC = means_on(_GIVEN) or means_on(_SECRETS.get("ZSDA_PUBLIC", ""))
# How often a page that waits for a job looks for news of it.
POLL_SECONDS = float(os.environ.get("ZSDA_POLL_SECONDS", 0.6))


def megabytes(variable: str, default: int) -> int:
    """In bytes."""
    return int(os.environ.get(variable, default)) * 2**20
