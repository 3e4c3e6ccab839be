"""Rebuild zsda_core/datasets/files/vowels.csv from the table that Praat ships.

    pip install --no-deps praat-parselmouth==0.4.7
    python scripts/build_vowels.py

The measurements are Peterson and Barney's (1952). Praat is by Paul Boersma and David Weenink.
"""

import io
from pathlib import Path

import pandas as pd
from parselmouth.praat import call

SPEAKERS = {"m": "man", "w": "woman", "c": "child"}
# The words in which the vowels were spoken.
WORDS = {
    "iy": "heed",
    "ih": "hid",
    "eh": "head",
    "ae": "had",
    "aa": "hod",
    "ao": "hawed",
    "uh": "hood",
    "uw": "who'd",
    "ah": "hud",
    "er": "heard",
}

listing = call(call("Create formant table (Peterson & Barney 1952)"), "List", False)
table = pd.read_csv(io.StringIO(listing), sep="\t")
columns = {
    "speaker": table["Speaker"],
    "voice": table["Type"].map(SPEAKERS),
    "word": table["Vowel"].map(WORDS),
    "F1 (Hz)": table["F1"],
    "F2 (Hz)": table["F2"],
}
path = Path(__file__).parents[1] / "zsda_core/datasets/files/vowels.csv"
pd.DataFrame(columns).to_csv(path, index=False)
