import pytest

TABLE = """site,p,q,label
a,1,10,x
a,,20,y
a,5,30,x
b,100,n/a,y
b,about 7,,x
b,300,,y
"""


def test_the_error_names_the_cell_each_domain_and_the_lacking_column(read_csv):
    with pytest.raises(ValueError, match=r"5 feature cells.*t.csv, row 3, column 'p'") as caught:
        read_csv(TABLE)
    assert "By domain: a 1, b 4" in str(caught.value)
    assert "Whole columns (q) are empty in b" in str(caught.value)
    assert caught.value.option == "missing"


def test_fill_takes_each_domains_own_median(read_csv):
    data = read_csv(TABLE, missing="fill")
    assert data.X.T.tolist() == [[1, 3, 5, 100, 200, 300], [10, 20, 30, 20, 20, 20]]
    assert any("give the domain away" in note for note in data.notes)


def test_dropping_rows_keeps_ids_and_says_which_domain_is_lost(read_csv):
    data = read_csv(TABLE, missing="drop-rows")
    assert (data.row_ids.tolist(), data.y.tolist()) == ([2, 4], ["x", "x"])
    assert "Dropped 4 of 6 rows, among them all of b." in data.notes


def test_dropping_columns(read_csv):
    with pytest.raises(ValueError, match="Every column lacks a cell"):
        read_csv(TABLE, missing="drop-columns")
    assert read_csv("p,q\n1,2\n3,\n5,6\n", missing="drop-columns").feature_names == ["p"]


def test_a_stand_in_is_reported_by_domain_and_can_be_declared(read_csv):
    table = "site,p,price\na,1,999\na,2,850\nb,-999,700\nb,4,999\n"
    (warning,) = (note for note in read_csv(table).notes if "stand-in" in note)
    assert warning.startswith("Warning: -999 looks like") and "in p. By domain: b 1." in warning
    assert read_csv(table, missing_values=-999, missing="fill").X[:, 0].tolist() == [1, 2, 4, 4]


CLINIC = "site,chol,smokes,pain\na,200,0,0\na,0,1,3\na,300,0,5\nb,250,1,2\nb,0,0,4\n"


def test_a_stand_in_can_be_declared_for_one_column(read_csv):
    data = read_csv(CLINIC, missing_values="Chol=0", missing="fill")
    assert data.X.T.tolist() == [[200, 250, 300, 250, 250], [0, 1, 0, 1, 0], [0, 3, 5, 2, 4]]
    with pytest.raises(ValueError, match=r"no feature 'fat'.*chol, smokes, pain"):
        read_csv(CLINIC, missing_values="fat=0")


def test_zero_for_all_columns_spares_those_of_yes_or_no_and_warns(read_csv):
    data = read_csv(CLINIC, missing_values=0, missing="fill")
    assert data.X[:, 1].tolist() == [0, 1, 0, 1, 0]
    spared, touched = (note for note in data.notes if note.startswith("Warning"))
    assert "smokes" in spared and "chol, pain" in touched and "chol=0" in touched


def test_only_ways_out_that_leave_something_are_offered(read_csv):
    with pytest.raises(ValueError, match=r"Correct them, or fill them \(--missing fill\)"):
        read_csv("p,q\n1.5,\n,2.5\n")
