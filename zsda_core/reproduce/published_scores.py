"""The figures that the two papers print, by our names for their methods and cases."""

from collections.abc import Sequence

from zsda_core.reproduce.result_tables import MEAN
from zsda_core.reproduce.study import Printed, pair_name


def _figures(cases: Sequence[str], lines: dict[str, str]) -> Printed:
    """A line holds ``mean``, ``mean±spread`` or ``-`` for each case."""
    return {
        method: {
            case: _figure(text)
            for case, text in zip(cases, line.split(), strict=True)
            if text != "-"
        }
        for method, line in lines.items()
    }


def _figure(text: str) -> tuple[float, float | None]:
    mean, _, spread = text.partition("±")
    return float(mean), float(spread) if spread else None


def _with_means(printed: Printed) -> Printed:
    """Table 1 has no mean over a data set's domains, so it is worked out from its rows."""
    return {
        method: row | {MEAN: (round(sum(mean for mean, _ in row.values()) / len(row), 2), None)}
        for method, row in printed.items()
    }


def _pairs(initials: str, *domains: str) -> list[str]:
    names = {domain[0].upper(): domain for domain in domains}
    return [
        *(
            pair_name(names[source], names[target])
            for source, target in map(list, initials.split())
        ),
        MEAN,
    ]


# Kumagai and Iwata, Table 1.

MNIST_R = _with_means(
    _figures(
        ["0°", "15°", "30°", "45°", "60°", "75°"],
        {
            "latent": "77.44±2.01 94.29±0.75 91.17±0.89 77.46±1.60 92.12±0.71 80.09±1.46",
            "baseline": "71.63±1.30 91.46±5.30 88.44±1.11 75.21±1.22 89.02±0.87 75.71±0.97",
            "ccsa": "70.36±1.35 91.47±0.75 87.19±0.90 74.03±1.39 87.35±0.76 75.44±0.70",
            "crossgrad": "74.71±0.79 91.96±0.74 88.09±0.67 72.84±1.08 88.89±0.55 76.51±1.24",
        },
    )
)

# The paper's name for each device, and a word that only its name in N-BaIoT holds.
DEVICES = {
    "D-Doorbell": "Danmini",
    "Thermostat": "Ecobee",
    "E-Doorbell": "Ennio",
    "Baby monitor": "Philips",
    "737-sec camera": "737E",
    "838-sec camera": "838",
    "Webcam": "Samsung",
    "1002-sec camera": "1002",
}

IOT = _with_means(
    _figures(
        list(DEVICES),
        {
            "latent": "99.27±0.09 99.35±0.08 99.45±0.10 84.13±0.35 "
            "94.84±0.26 98.15±0.19 98.20±0.12 93.67±1.61",
            "baseline": "95.86±0.33 99.38±0.12 99.40±0.10 83.91±0.34 "
            "94.66±0.34 98.19±0.19 98.22±0.10 87.62±1.60",
            "ccsa": "95.44±0.49 99.35±0.16 99.40±0.10 83.96±0.33 "
            "94.40±0.33 98.20±0.14 98.22±0.09 87.75±1.44",
            "crossgrad": "95.54±0.73 99.35±0.18 99.40±0.10 84.06±0.42 "
            "94.87±0.70 98.19±0.14 98.21±0.09 87.91±1.90",
        },
    )
)

SCHOOL = _figures(
    [MEAN],
    {
        "latent": "11.11±0.54",
        "baseline": "11.43±0.77",
        "ccsa": "11.32±0.69",
        "crossgrad": "11.27±0.64",
    },
)

# Wang, Bu and Breckon, Tables I to IV.

_TABLE_1 = _pairs("CA CW CD AC AW AD WC WA WD DC DA DW", "amazon", "caltech", "dslr", "webcam")
OFFICE_CALTECH = _figures(
    _TABLE_1,
    {
        "slpp": "91.3 73.6 86.6 82.6 72.2 82.8 71.8 79.5 100.0 79.2 88.5 99.3 84.0",
        "capls-lda-paper": "91.1 85.4 94.9 83.5 86.4 90.4 87.7 92.5 100.0 87.8 92.4 99.7 91.0",
        "capls": "90.8 85.4 95.5 86.1 87.1 94.9 88.2 92.3 100.0 88.8 93.0 100.0 91.8",
    },
)
OFFICE_CALTECH_QUOTED = _figures(
    _TABLE_1,
    {
        "DCORAL": "92.4 91.1 91.4 84.7 - - 79.3 - - 82.8 - - -",
        "DDC": "91.9 85.4 88.8 85.0 86.1 89.0 78.0 84.9 100.0 81.1 89.5 98.2 88.2",
        "DAN": "92.0 90.6 89.3 84.1 91.8 91.7 81.2 92.1 100.0 80.3 90.0 98.5 90.1",
        "CORAL": "92.0 80.0 84.7 83.2 74.6 84.1 75.5 81.2 100.0 76.8 85.5 99.3 84.7",
        "SCA": "89.5 85.4 87.9 78.8 75.9 85.4 74.8 86.1 100.0 78.1 90.0 98.6 85.9",
        "JDA": "89.6 85.1 89.8 83.6 78.3 80.3 84.8 90.3 100.0 85.5 91.7 99.7 88.2",
        "JGSA": "91.4 86.8 93.6 84.9 81.0 88.5 85.0 90.7 100.0 86.2 92.0 99.7 90.0",
        "MEDA": "93.4 95.6 91.1 87.4 88.1 88.1 93.2 99.4 99.4 87.5 93.2 97.6 92.8",
    },
)

_TABLE_2 = _pairs("AW DW WD AD DA WA", "amazon", "dslr", "webcam")
OFFICE_31 = _figures(
    _TABLE_2,
    {
        "slpp": "77.9 97.4 99.2 80.1 68.4 66.2 81.5",
        "capls-lda-paper": "77.0 99.1 99.8 77.9 61.8 60.8 79.4",
        "capls": "90.6 98.6 99.6 88.6 75.4 76.3 88.2",
    },
)
OFFICE_31_QUOTED = _figures(
    _TABLE_2,
    {
        "DAN": "80.5 97.1 99.6 78.6 63.6 62.8 80.4",
        "JDDA": "82.6 95.2 99.7 79.8 57.4 66.7 80.2",
        "RTN": "84.5 96.8 99.4 77.5 66.2 64.8 81.6",
        "MADA": "90.0 97.4 99.6 87.8 70.3 66.4 85.2",
        "GTA": "89.5 97.9 99.8 87.7 72.8 71.4 86.5",
        "iCAN": "92.5 98.8 100.0 90.1 72.1 69.9 87.2",
        "CDAN-M": "93.1 98.6 100.0 92.9 71.0 69.3 87.5",
        "MEDA": "86.2 97.2 99.4 85.3 72.4 74.0 85.7",
    },
)

_TABLE_3 = _pairs("AC AP AR CA CP CR PA PC PR RA RC RP", "art", "clipart", "product", "realworld")
OFFICE_HOME = _figures(
    _TABLE_3,
    {
        "slpp": "49.3 70.5 74.9 55.7 68.9 69.7 57.2 47.3 75.4 67.5 53.0 80.5 64.2",
        "capls-lda-paper": "47.1 72.8 77.6 57.3 76.5 78.0 55.8 47.7 81.7 65.9 52.6 84.5 66.5",
        "capls": "56.2 78.3 80.2 66.0 75.4 78.4 66.4 53.2 81.1 71.6 56.1 84.3 70.6",
    },
)
OFFICE_HOME_QUOTED = _figures(
    _TABLE_3,
    {
        "DAN": "43.6 57.0 67.9 45.8 56.5 60.4 44.0 43.6 67.7 63.1 51.5 74.3 56.3",
        "JAN": "45.9 61.2 68.9 50.4 59.7 61.0 45.8 43.4 70.3 63.9 52.4 76.8 58.3",
        "CDAN-M": "50.6 65.9 73.4 55.7 62.7 64.2 51.8 49.1 74.5 68.2 56.9 80.7 62.8",
        "MEDA": "54.6 75.2 77.0 56.5 72.8 72.3 59.0 51.9 78.2 67.7 57.2 81.8 67.0",
    },
)

ZERO_SHOT = _figures(
    [
        f"{pair_name('realworld', target)}, {measure}"
        for target in ("art", "clipart", "product")
        for measure in ("known", "unseen", "H")
    ],
    {
        "1nn": "64.7±0.7 52.3±0.7 57.8±0.2 71.6±0.4 32.5±0.7 44.7±0.7 87.0±0.6 67.5±1.0 76.0±0.5",
        "svm": "72.1±0.3 58.4±0.4 64.5±0.3 66.6±0.3 37.7±1.2 48.1±1.0 88.4±0.3 71.8±1.5 79.2±0.8",
        "lda-paper": "68.9±0.4 60.7±0.7 64.5±0.4 71.5±0.6 42.6±0.7 53.3±0.5 "
        "88.9±0.3 78.0±0.4 83.1±0.2",
        "mr": "68.2±0.9 2.1±0.3 4.0±0.6 71.9±1.0 2.3±0.4 4.5±0.8 88.1±0.4 3.7±0.7 7.0±1.3",
        "bidilel": "73.9±1.1 9.0±1.2 15.9±1.8 74.3±0.8 8.3±0.6 14.9±1.0 89.4±0.3 14.0±1.4 24.2±2.0",
        "slpp-known": "72.2±0.7 64.6±0.9 68.2±0.5 73.8±0.9 46.5±1.0 57.0±0.7 "
        "89.3±0.2 78.6±0.5 83.6±0.2",
    },
)
