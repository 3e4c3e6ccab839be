"""What ``zsda site`` runs. Its arguments are the folder, and then any data sets' names."""

import sys
from pathlib import Path

import streamlit.config
import streamlit.logger

# The pages' controls read links here with no server behind them, and Streamlit would warn of each.
streamlit.config.set_option("logger.level", "error")
streamlit.config.set_option("global.showWarningOnDirectExecution", False)
streamlit.logger.set_log_level("error")

from pages.parts.site import build  # noqa: E402

_, folder, *data_names = sys.argv
build.write(Path(folder), data_names)
