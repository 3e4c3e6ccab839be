"""N-BaIoT's folder of CSV files, sampled as in Kumagai and Iwata's section 4.1."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import ReadError
from zsda_core.readers.inputs import InputFile, reading
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.raw_rows import Numbers, RawRows
from zsda_core.readers.tables.stack import Place

_FIRST_ROWS = 5_000
_ROWS_PER_CLASS = 1_900  # the paper tests on 3,800 rows of a device
_NORMAL = "benign"
_ATTACKS = "combo|junk|scan|tcp|udp"
_LAYOUTS = (
    re.compile(rf"(?:.*/)?([^/]+)/(?:({_NORMAL})_traffic|gafgyt_attacks/({_ATTACKS}))\.csv"),
    re.compile(rf"(?:.*/)?(\d)\.(?:({_NORMAL})|gafgyt\.({_ATTACKS}))\.csv"),
)
# The flat copy numbers the devices in this order.
_DEVICES = (
    "Danmini_Doorbell",
    "Ecobee_Thermostat",
    "Ennio_Doorbell",
    "Philips_B120N10_Baby_Monitor",
    "Provision_PT_737E_Security_Camera",
    "Provision_PT_838_Security_Camera",
    "Samsung_SNH_1011_N_Webcam",
    "SimpleHome_XCS7_1002_WHT_Security_Camera",
    "SimpleHome_XCS7_1003_WHT_Security_Camera",
)


def find_traffic(files: Sequence[InputFile]) -> dict[str, dict[str, InputFile]]:
    """The normal and BASHLITE files, by device and kind. Empty if this is not N-BaIoT."""
    numbered = {str(number): name for number, name in enumerate(_DEVICES, 1)}
    found: dict[str, dict[str, InputFile]] = defaultdict(dict)
    for file in files:
        for layout in _LAYOUTS:
            if match := layout.fullmatch(str(file.path)):
                found[numbered.get(match[1], match[1])][match[2] or match[3]] = file
    return found


def read_nbaiot(files: Sequence[InputFile], options: ReadOptions) -> RawRows:
    """As many normal as malicious rows of each device, drawn from the start of each file."""
    rng = np.random.default_rng(options.seed)
    notes = [
        f"Drew rows at random from the first {_FIRST_ROWS:,} of each file, by seed {options.seed}."
    ]
    samples: dict[tuple[str, ...], pd.DataFrame] = {}
    traffic = find_traffic(files)
    for done, (device, kinds) in enumerate(traffic.items(), 1):
        if _NORMAL in kinds and len(kinds) > 1:
            samples |= {(device, *key): rows for key, rows in _sample(kinds, rng, options).items()}
        else:
            notes.append(f"Left out {device}, which lacks normal or attack traffic.")
        options.progress("Reading devices", done, len(traffic))
    if not samples:
        raise ReadError(
            "No device has both DEVICE/benign_traffic.csv and DEVICE/gafgyt_attacks/*.csv (or "
            "1.benign.csv and 1.gafgyt.*.csv). Unpack each gafgyt_attacks.rar into its own folder."
        )
    table = pd.concat(samples)
    devices, y, paths, rows = (table.index.get_level_values(i).to_numpy(str) for i in range(4))
    ids = np.char.add(np.char.add(paths, ":"), rows)
    X = table.apply(pd.to_numeric, errors="coerce").to_numpy(dtype=np.float64, copy=True)

    def locate(row: int, column: int) -> Place:
        return Place(paths[row], f"{ids[row]}, column {table.columns[column]!r}")

    cells = Numbers(X, locate, list(table))
    return RawRows(cells, y, devices, np.full(len(y), True), "classification", ids, notes=notes)


def _sample(
    kinds: dict[str, InputFile], rng: np.random.Generator, options: ReadOptions
) -> dict[tuple[str, str], pd.DataFrame]:
    tables = {kind: _first_rows(file, options) for kind, file in kinds.items()}
    attacks = [len(table) for kind, table in tables.items() if kind != _NORMAL]
    per_attack = min(min(_ROWS_PER_CLASS, len(tables[_NORMAL])) // len(attacks), *attacks)
    sample = {}
    for kind, table in tables.items():
        label, size = ("normal", len(attacks)) if kind == _NORMAL else ("malicious", 1)
        rows = table.sample(size * per_attack, random_state=rng)
        sample[label, str(kinds[kind].path)] = rows.sort_index()
    return sample


def _first_rows(file: InputFile, options: ReadOptions) -> pd.DataFrame:
    with reading(file.path, "a CSV file"), file.open() as stream:
        options.limits.check_shape(_FIRST_ROWS, stream.readline().count(b",") + 1, str(file.path))
        stream.seek(0)
        table = pd.read_csv(stream, nrows=_FIRST_ROWS, low_memory=False)
    return table.set_axis(table.index + 2)  # the file's own line numbers
