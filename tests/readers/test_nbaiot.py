import numpy as np
import pytest

from zsda_core import load_dataset
from zsda_core.datasets.downloads import fetch

ATTACKS = ("combo", "junk", "scan", "tcp", "udp")
NESTED = (
    "{name}/benign_traffic.csv",
    "{name}/gafgyt_attacks/{attack}.csv",
    "{name}/mirai_attacks/udp.csv",
)
FLAT = ("{number}.benign.csv", "{number}.gafgyt.{attack}.csv", "{number}.mirai.udp.csv")


def write(folder, layout):
    """Each row holds its place in its file and its kind: 0 for normal, 1 to 5, and 9 for Mirai."""
    normal, attack, mirai = layout
    files = [(normal, "", 0), (mirai, "", 9), *((attack, a, i) for i, a in enumerate(ATTACKS, 1))]
    for number, name in enumerate(("Danmini_Doorbell", "Ecobee_Thermostat"), 1):
        for pattern, kind, code in files[number - 1 :]:  # the second device has no normal traffic
            path = folder / pattern.format(name=name, number=number, attack=kind)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("place,kind\n" + "".join(f"{i},{code}\n" for i in range(6000)))
    return folder


@pytest.mark.parametrize("layout", [NESTED, FLAT])
def test_the_papers_sampling(tmp_path, layout):
    folder = write(tmp_path / "iot", layout)
    data = fetch("n-baiot", folder)
    place, kind = data.X.T.astype(int)
    assert data.domain_names == ["Danmini_Doorbell"]
    assert np.bincount(kind).tolist() == [1900, 380, 380, 380, 380, 380]
    assert ((kind == 0) == (data.y == "normal")).all()
    assert 4900 < place.max() < 5000 and len(np.unique(data.X, axis=0)) == 3800
    assert any("Left out Ecobee_Thermostat" in note for note in data.notes)
    assert (load_dataset(folder).X == data.X).all()
    assert (load_dataset(folder, seed=1).X != data.X).any()


def test_without_the_folder_the_message_says_where_to_put_it(cache):
    with pytest.raises(ValueError, match="442") as caught:
        fetch("n-baiot")
    assert str(cache / "downloads" / "n-baiot") in str(caught.value)
