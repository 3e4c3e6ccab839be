"""Facts about domains, from a table with a row for each."""

import pandas as pd
import pytest

from zsda_core.datasets.loading import load_dataset, read_attributes

ROWS = "p,site,label\n" + "".join(f"{n}.5,{s},{'uv'[n % 2]}\n" for s in "abc" for n in range(4))


def read(text, domains):
    return read_attributes({"facts.csv": text.encode()}, domains)


def test_names_match_as_people_type_them_and_the_rest_are_named():
    text = "beds;name;kind\n1,5; st  mary ;Rural\n20;1;rural\nNA;2;\n7;Elsewhere;urban\n"
    found, notes = read(text, ["St Mary", "01", "2", "Far"])
    assert found == {
        "beds": {"St Mary": 1.5, "01": 20},
        "kind": {"St Mary": "Rural", "01": "Rural"},
    }
    assert notes[-2:] == [
        "Warning: These names in facts.csv match no domain: Elsewhere.",
        "Warning: facts.csv has no row for Far.",
    ]


def test_a_name_may_end_in_a_space_and_a_number():
    found, _ = read("site,height\nSite 1,10\nSite 2,20\nSite 3,30\n", ["site 1", "site 3"])
    assert found == {"height": {"site 1": 10, "site 3": 30}}


def test_a_frames_index_may_hold_the_names():
    frame = pd.DataFrame({"beds": [5, 9]}, index=["B", "A"])
    assert read_attributes(frame, ["a", "b"])[0] == {"beds": {"b": 5, "a": 9}}


def test_among_columns_that_match_alike_a_row_counter_loses():
    assert read(",school,rank\n0,2,1\n1,0,2\n2,1,2\n", ["0", "1", "2"])[0] == {
        "rank": {"2": 1, "0": 2, "1": 2}
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("site,beds\nx,1\ny,2\n", "No column of facts.csv holds the domains' names"),
        ("site,beds\na,1\nA,2\n", "several values of beds for a"),
        ("site\na\nb\n", "only the domains' names"),
    ],
)
def test_a_table_that_does_not_serve_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text, ["a", "b"])


@pytest.mark.parametrize("is_named", [True, False])
def test_a_table_in_the_datas_folder_changes_nothing_that_is_trained_on(tmp_path, is_named):
    (tmp_path / "rows.csv").write_text(ROWS)
    (tmp_path / "facts.csv").write_text("site,beds,floors\na,5,1\nb,9,2\nc,7,2\n")
    data = load_dataset(tmp_path, attributes=tmp_path / "facts.csv" if is_named else None)
    assert data.attributes["beds"] == {"a": 5, "b": 9, "c": 7}
    assert data.fingerprint == load_dataset(tmp_path / "rows.csv").fingerprint


def test_a_built_in_set_gets_them_for_that_call_alone():
    first = load_dataset("turning-moons").domain_names[0]
    frame = pd.DataFrame({"domain": [first], "mine": [3]})
    assert load_dataset("turning-moons", attributes=frame).attributes["mine"] == {first: 3}
    assert "mine" not in load_dataset("turning-moons").attributes


def test_later_rows_bring_their_domains_constant_columns(read_columns, read_csv):
    data = read_columns(beds=[5] * 6 + [9] * 6)
    assert read_csv("p,site,beds\n1,c,7\n", like=data.encoder).attributes == {"beds": {"c": 7}}
