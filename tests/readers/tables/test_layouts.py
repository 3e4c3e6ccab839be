"""Tables as their owners keep them: other endings, no header, transposed, libsvm and ARFF."""

import bz2
import gzip
import lzma

import numpy as np
import pandas as pd
import pytest

from zsda_core import load_dataset
from zsda_core.datasets.limits import LimitError, Limits
from zsda_core.datasets.loading import load_upload, preview_upload

CSV = "p,q,label\n1.5,10,u\n-2.25,30,v\n0.5,20,u\n4,40,v\n"
BODY = CSV.partition("\n")[2]


def read(name, text, **options):
    return load_upload({name: text if isinstance(text, bytes) else text.encode()}, **options)


def assert_is_the_table(data):
    assert data.X.tolist() == [[1.5, 10], [-2.25, 30], [0.5, 20], [4, 40]]
    assert data.y.tolist() == ["u", "v", "u", "v"]


@pytest.mark.parametrize("name", ["t.data", "t.dat", "t.TAB", "t.2024", "t"])
def test_any_ending(name):
    assert_is_the_table(read(name, CSV))


def test_documents_beside_text_tables_are_left_out(tmp_path):
    for name in ("a.txt", "b.data"):
        (tmp_path / name).write_text(CSV)
    for name in ("README.txt", "readme.md", "a.names", "LICENSE"):
        (tmp_path / name).write_text("These data, such as they are, are free.")
    assert load_dataset(tmp_path).domain_names == ["a", "b"]


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed(tmp_path, ending, module):
    packed = module.compress(CSV.encode())
    (path := tmp_path / f"t.csv.{ending}").write_bytes(packed)
    assert_is_the_table(data := load_dataset(path))
    assert (data.name, data.domain_names) == ("t", ["t"])
    with pytest.raises(ValueError, match=r"t\.csv cannot be read"):
        read(path.name, packed[:-9])
    with pytest.raises(LimitError, match="once unpacked"):
        read(path.name, module.compress(CSV.encode() * 100), limits=Limits(unpacked_bytes=1000))


SPACED = {
    "single": CSV.replace(",", " "),
    "aligned": "".join(f"{p:>8}{q:>5}  {y} \n" for p, q, y in (r.split(",") for r in CSV.split())),
    "decimal commas": CSV.replace(",", " ").replace(".", ","),
    "NumPy": "# made by me on a Monday\n# " + CSV.replace(",", " "),
    "title": "Herd\n" + CSV.replace(",", " "),
    "R": '"p" "q" "label"\n"1" 1.5 10 "u"\n"2" -2.25 30 "v"\n"3" 0.5 20 "u"\n"7" 4 40 "v"\n',
}


@pytest.mark.parametrize("form", SPACED)
def test_separated_by_spaces(form):
    assert_is_the_table(read("t.txt", SPACED[form]))


def test_a_short_row_between_spaces_is_never_shifted():
    with pytest.raises(ValueError, match="row 3, has too few cells"):
        read("t.txt", SPACED["single"].replace("-2.25", ""))
    assert read("t.txt", SPACED["single"].replace("30", "NA"), missing="fill").X[1, 1] == 20


def test_the_separator_can_be_named():
    uneven = CSV.replace(",", "\t").replace("\t30", "\t\t30")
    assert_is_the_table(read("t.txt", uneven, separator="space"))


@pytest.mark.parametrize("separator", [",", "\t"])
def test_row_names_under_a_header_that_is_one_short(separator):
    rows = [f"cow{i},{row}" for i, row in enumerate(BODY.split())]
    data = read("t.csv", "\n".join(["p,q,label", *rows]).replace(",", separator))
    assert_is_the_table(data)
    assert data.row_ids.tolist() == ["cow0", "cow1", "cow2", "cow3"]


@pytest.mark.parametrize(
    "options",
    [
        {"label_column": "last"},
        {"label_column": "the last column"},
        {"label_column": "3"},
        {"column_names": "p, q, label"},
        {"column_names": ["p", "q", "kind"], "label_column": "kind"},
    ],
)
@pytest.mark.parametrize("text", [BODY, BODY.replace("\n", ",\n"), "Herd\n" + BODY])
def test_no_header(text, options):
    assert_is_the_table(read("t.data", text, **options))


def test_no_header_asks_for_the_label_and_names_must_fit():
    assert any("Warning" in n and "--label-column last" in n for n in read("t.data", BODY).notes)
    with pytest.raises(ValueError, match=r"2 column names were given.*the 3 columns of t"):
        read("t.data", BODY, column_names="p,label")


def test_files_with_no_header_may_differ_only_in_a_last_label():
    files = {"a.data": BODY.encode(), "b.data": b"7.5,1\n8.5,3\n"}
    for options in ({"label_column": "last"}, {"column_names": "p,q,label"}):
        assert load_upload(files, **options).labelled_domains == ["a"]
    with pytest.raises(ValueError, match=r"a\.data has 3 columns and b\.data has 2"):
        load_upload(files, label_column="first", missing="fill")
    with pytest.raises(ValueError, match="no feature in common"):
        load_upload(files, column_names="label,p,q", missing="fill")


TURNED = {
    "with ids": "gene,s1,s2,s3,s4\np,1.5,-2.25,0.5,4\nq,10,30,20,40\nlabel,u,v,u,v\n",
    "labels next": ",s1,s2,s3,s4\nlabel,u,v,u,v\np,1.5,-2.25,0.5,4\nq,10,30,20,40\n",
    "labels on top": "label,u,v,u,v\np,1.5,-2.25,0.5,4\nq,10,30,20,40\n",
    "no ids": "p,1.5,-2.25,0.5,4\nq,10,30,20,40\nlabel,u,v,u,v\n",
    "R": "s1 s2 s3 s4\np 1.5 -2.25 0.5 4\nq 10 30 20 40\nlabel u v u v\n",
}


@pytest.mark.parametrize("form", TURNED)
def test_features_by_samples(form):
    assert_is_the_table(data := read("t.txt", TURNED[form], transpose=True))
    assert data.feature_names == ["p", "q"]
    assert data.ids_are_row_numbers or data.row_ids.tolist() == ["s1", "s2", "s3", "s4"]


def test_a_table_that_needs_transposing_says_so():
    with pytest.raises(ValueError, match="--transpose"):
        read("t.csv", TURNED["labels next"])


def test_libsvm_files_line_up_whatever_features_they_mention():
    files = {"a.dat": b"# made today\n+1 1:0.5 3:2\n-1 2:1.5\n1\n", "b": b"-1 1:4 4:1 # last\r\n"}
    data = load_upload({f"{name[0]}.dat": content for name, content in files.items()})
    assert data.X.tolist() == [[0.5, 0, 2, 0], [0, 1.5, 0, 0], [0, 0, 0, 0], [4, 0, 0, 1]]
    assert (data.y.tolist(), data.domain_names) == ([1, -1, 1, -1], ["a", "b"])
    assert read("new", "0 2:7\n", features=data.feature_names).X.tolist() == [[0, 7, 0, 0]]


def test_libsvm_that_is_too_wide_or_damaged_is_refused():
    with pytest.raises(LimitError, match="features"):
        read("t.svm", "1 1:1 2000000000:1\n")
    with pytest.raises(ValueError, match=r"t\.svm cannot be read as libsvm"):
        read("t.svm", "1 1:1 2:1\n0 1:1 2:high\n")


ARFF = """% A herd
@RELATION herd
@attribute p numeric
@attribute 'größe q' REAL
@attribute kind {u, 'süß v'}

@data
1.5,10,u
% the second
-2.25,?,'süß v'
0.5,20,?
"""


def test_arff_takes_its_last_attribute_for_the_label():
    data = read("t.arff", ARFF, missing="fill")
    assert (data.X.tolist(), data.feature_names) == (
        [[1.5, 10], [-2.25, 15], [0.5, 20]],
        ["p", "größe q"],
    )
    assert data.y.tolist() == ["u", "süß v", ""]
    assert preview_upload({"t.arff": ARFF.encode()})[1].roles.label_column == "kind"
    assert read("t.arff", ARFF, missing="fill", label_column="p").task == "regression"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("10,u", "10,u", "row 10, column 'größe q' is empty"),
        ("1.5", "1,5", "row 8, has 4 cells"),
        ("1.5,10,u", "{0 1.5}", "sparse ARFF"),
        ("p numeric", "p string", "cannot be read as ARFF"),
    ],
)
def test_arff_that_cannot_be_read_is_explained(old, new, message):
    with pytest.raises(ValueError, match=message):
        read("t.arff", ARFF.replace(old, new))


@pytest.fixture
def frame():
    columns = {"p": [1.5, -2.25, 0.5, 4], "q": [10, 30, 20, 40], "label": list("uvuv")}
    return pd.DataFrame(columns, index=[7, 3, 9, 1]).assign(site=pd.Categorical(list("aabb")))


def test_a_dataframe_is_read_as_a_table_is_and_its_index_gives_the_ids(frame):
    assert_is_the_table(data := load_dataset(frame))
    assert (data.domain_names, data.row_ids.tolist()) == (["a", "b"], [7, 3, 9, 1])
    named = frame.set_axis(pd.Index(list("wxyz"), name="cow"))
    assert_is_the_table(data := load_dataset(named))
    assert data.row_ids.tolist() == list("wxyz")
    vectors = frame[["label"]].assign(vector=frame[["p", "q"]].to_numpy().tolist())
    assert_is_the_table(load_dataset(vectors))
    assert_is_the_table(load_dataset(frame.astype({"q": "Int64", "p": "Sparse[float]"})))
    assert_is_the_table(load_dataset(frame.set_index("site", append=True)))
    assert_is_the_table(load_dataset(named.T, transpose=True))


def test_a_dataframe_is_never_altered(frame):
    given = frame.astype({"q": float}).assign(p=[1.5, np.nan, 0.5, 4])
    before = given.copy()
    assert load_dataset(given, missing="fill").X[1, 0] == 1.5
    pd.testing.assert_frame_equal(given, before)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (BODY.replace("u\n", "u\n   \n"), {"label_column": "last"}),
        (SPACED["single"].replace(" ", "\xa0", 2), {}),
        (SPACED["R"].replace(" ", ",").replace("\n", ",\n"), {}),
    ],
)
def test_blank_lines_no_break_spaces_and_trailing_separators_shift_nothing(text, options):
    assert_is_the_table(read("t.txt", text, **options))


def test_an_empty_last_column_is_pointed_out_when_the_label_is_the_last():
    data = read("t.data", "1.5,0,\n2.5,1,\n3.5,1,\n", label_column="last")
    assert any("Warning: Every line ends in an empty cell" in note for note in data.notes)
