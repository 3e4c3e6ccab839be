from hypothesis import given
from hypothesis import strategies as st

from zsda_core.figures.names import clipped


def test_names_with_the_same_ends_keep_the_part_that_differs():
    grades = [f"Adenocarcinoma, grade {grade}, of the lung" for grade in (1, 2, 3)]
    assert clipped([*grades, "Normal"]) == [*(f"Adenoc…grade {g}…" for g in (1, 2, 3)), "Normal"]


@given(st.lists(st.text("ab", max_size=12).map(lambda middle: f"long beginning {middle} long end")))
def test_different_names_stay_different_and_short(names):
    short = clipped(names)
    assert len(set(short)) == len(set(names)) == len(set(zip(names, short, strict=True)))
    assert all(len(name) <= 23 for name in short)
