"""One table, saved in the many ways that people and spreadsheets save it."""

import io
import re
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zsda_core import load_dataset
from zsda_core.datasets.limits import LimitError, Limits
from zsda_core.datasets.loading import load_upload, preview_upload

HEADER = "id,site,label,height,weight\n"
BODY = "01,north,NA,1.5,1200.25\n02,north,007,-2.25,30\n03,south,NA,1.75,2500.5\n04,south,é,2,40\n"
CSV = HEADER + BODY
GERMAN = CSV.replace(",", ";").replace(".", ",")
ROWS = [line.split(",") for line in CSV.splitlines()]
TYPED = [ROWS[0], *([*row[:3], *map(float, row[3:])] for row in ROWS[1:])]


def assert_is_the_table(data):
    assert data.X.tolist() == [[1.5, 1200.25], [-2.25, 30], [1.75, 2500.5], [2, 40]]
    assert data.y.tolist() == ["NA", "007", "NA", "é"]
    assert data.domain.tolist() == ["north", "north", "south", "south"]
    assert data.row_ids.tolist() == ["01", "02", "03", "04"]


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return {"t.XLSX": content.getvalue()}


TEXTS = {
    "plain": CSV,
    "byte-order mark": "\ufeff" + CSV,
    "Windows line ends": CSV.replace("\n", "\r\n"),
    "old Mac line ends": CSV.replace("\n", "\r"),
    "no last line end": CSV.rstrip(),
    "tabs": CSV.replace(",", "\t"),
    "semicolons": CSV.replace(",", ";"),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1200", "1.200"),
    "thousands spaces": GERMAN.replace("1200", "1\xa0200"),
    "thousands commas": CSV.replace("1200.25", '"1,200.25"'),
    "quoted decimal commas": re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', CSV),
    "all quoted": re.sub(r"[^,\n]+", r'"\g<0>"', CSV),
    "spaces": CSV.replace(",", " , "),
    "capitals": HEADER.upper() + BODY,
    "typographic minus": CSV.replace("-", "−"),
    "full-width digits": CSV.replace("30", "３０"),
    "separate accent": CSV.replace("é", "e\u0301"),
    "title": "Heights, 2024\n\n" + CSV,
    "padded title": "Heights,,,,\nSource,lab,,,\n,,,,\n" + CSV,
    "title of two lines": '"Heights\nof 2024",,,,\n' + CSV,
    "separator line": "sep=;\n" + GERMAN,
    "code fence": f"```csv\n{CSV}```\n",
    "two header rows": "About,About,About,Size,Size\n" + CSV,
    "units": HEADER + ",,,m,kg\n" + BODY,
    "dashes for units": HEADER + ",,,-,-\n" + BODY,
    "blank rows": HEADER + "\n" + BODY.replace("\n03", "\n,,,,\n  \n03") + "\n\n",
    "trailing separators": CSV.replace("\n", ",\n"),
    "trailing separators below the header": HEADER + BODY.replace("\n", ",\n"),
    "total": CSV + "Total,,,3,3770.75\n",
    "remarks": HEADER.replace("\n", ",remarks\n") + BODY.replace("\n", ",checked\n"),
}


@pytest.mark.parametrize("form", TEXTS)
def test_forms_of_text_uploaded_and_on_disk(read_csv, tmp_path, form):
    assert_is_the_table(read_csv(TEXTS[form]))
    (tmp_path / "t.csv").write_bytes(TEXTS[form].encode())
    assert_is_the_table(load_dataset(tmp_path / "t.csv"))


@pytest.mark.filterwarnings("ignore::pandas.errors.DtypeWarning")
def test_a_file_large_enough_for_several_cores_reads_as_its_upload_does(tmp_path):
    filler = ",".join(["0.123456789"] * 300)
    rows = [f"{i:05},{'NA' if i % 2 else '007'},{i / 7},{filler}" for i in range(4500)]
    rows[4000:4000] = ["", f"late,NA,about 3,{filler}"]
    header = "id,label,p," + ",".join(f"q{i}" for i in range(300))
    (path := tmp_path / "t.csv").write_text("\n".join(["A title", header, *rows]))
    with pytest.raises(ValueError, match="row 4004, column 'p' holds 'about 3'"):
        load_dataset(path)
    on_disk = load_dataset(path, missing="drop-rows")
    uploaded = load_upload({"t.csv": path.read_bytes()}, missing="drop-rows")
    assert on_disk.fingerprint == uploaded.fingerprint
    assert load_dataset(path, drop=["p"], missing_values=[7], missing="fill").X.flags.writeable
    assert (on_disk.classes.tolist(), on_disk.row_ids[-1]) == (["007", "NA"], "04499")
    with pytest.raises(LimitError, match="has 10,166 cells"):
        load_dataset(path, limits=Limits(cells=10_000))


BOOKS = {
    "plain": {"data": TYPED},
    "numbers as text": {"data": ROWS},
    "decimal commas": {"data": [line.split(";") for line in GERMAN.splitlines()]},
    "moved": {"data": [["Heights"], [], *([None, *row] for row in TYPED)]},
    "blank row and total": {"data": [*TYPED[:2], [], *TYPED[2:], ["Total", None, None, 3, 3770]]},
    "later sheet": {"notes": [["See the next sheet"]], "data": TYPED},
}


@pytest.mark.parametrize("form", BOOKS)
def test_forms_of_workbook(form):
    assert_is_the_table(load_upload(workbook(**BOOKS[form])))


def test_the_old_binary_workbook():
    """Made with xlwt: a sheet of notes, then the table below a title and with a column of dates."""
    path = Path(__file__).with_name("heights.xls")
    assert_is_the_table(data := load_dataset(path))
    assert "Left out as dates (--keep): seen." in data.notes
    assert_is_the_table(load_upload({"t.xls": path.read_bytes()}))
    with pytest.raises(ValueError, match=r"t\.xls cannot be read as an Excel workbook"):
        load_upload({"t.xls": path.read_bytes()[:2000]})


def test_a_sheet_can_be_named():
    upload = workbook(large=TYPED + TYPED[1:], small=TYPED)
    assert "read 'large', the largest of large, small" in load_upload(upload).notes[0]
    assert_is_the_table(load_upload(upload, sheet="small"))
    with pytest.raises(ValueError, match="no sheet 'x', only large, small"):
        load_upload(upload, sheet="x")


def test_a_stray_far_cell_is_refused_before_the_sheet_is_loaded():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["KZ1048576"] = "p", 1
    book.save(content)
    with pytest.raises(LimitError, match="cells"):
        load_upload({"t.xlsx": content.getvalue()})


def test_parquet_with_plain_columns_and_with_vectors():
    frame = pd.DataFrame(TYPED[1:], columns=TYPED[0]).astype({"site": "category"})
    assert_is_the_table(load_upload({"t.parquet": frame.set_index("id").to_parquet()}))
    frame["vector"] = list(np.column_stack([frame.pop("height"), frame.pop("weight")]))
    assert_is_the_table(load_upload({"t.parquet": frame.to_parquet()}))


@pytest.mark.parametrize("columns", [["p"], ["p", "q"]])
def test_features_can_be_written_to_in_every_format(columns):
    frame = pd.DataFrame({"p": [1.5, np.nan, 2.5], "q": [0.5, 1.5, 3.5], "label": list("aba")})
    frame = frame[[*columns, "label"]]
    uploads = {"t.csv": frame.to_csv(index=False).encode()}, {"t.parquet": frame.to_parquet()}
    for upload in (
        *uploads,
        workbook(data=[list(frame), *frame.fillna({"p": -9}).values.tolist()]),
    ):
        data = load_upload(upload, missing="fill", missing_values=[-9])
        assert data.X[:, 0].tolist() == [1.5, 2, 2.5]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(encoding):
    upload = {"t.csv": CSV.encode(encoding)}
    with pytest.raises(ValueError, match=r"t\.csv is not utf-8 text.*--encoding"):
        load_upload(upload)
    assert_is_the_table(load_upload(upload, encoding=encoding))


def test_a_comma_that_could_mean_either_is_asked_about(read_csv):
    text = "p\tlabel\n1,234\ta\n12,500\tb\n"
    with pytest.raises(ValueError, match=r"'12,500' may mark decimals or thousands.*--decimal"):
        read_csv(text)
    assert read_csv(text, decimal=",").X.ravel().tolist() == [1.234, 12.5]
    assert read_csv(text, decimal=".").X.ravel().tolist() == [1234, 12500]


def test_no_row_is_lost_to_a_header_that_is_not_there(read_csv):
    data = read_csv("0.5,1.5,source\n2.5,3.5,source\n4.5,5.5,target\n", domain_column="column 3")
    assert data.X.tolist() == [[0.5, 1.5], [2.5, 3.5], [4.5, 5.5]]
    assert len(read_csv("1,2,3\n4,5,6\n7,8,9\n", header_row=0).X) == 3


@pytest.mark.parametrize("header", ["0,1,2", "400.5,410.5,label"])
def test_numbers_can_be_names(read_csv, header):
    assert read_csv(f"{header}\n0.1,0.2,1\n0.3,0.4,2\n").X[:, 0].tolist() == [0.1, 0.3]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "is empty"),
        (HEADER, {}, "no rows of data"),
        (CSV, {"encoding": "klingon"}, "no text encoding"),
        (CSV, {"header_row": 90}, "among the first 5 rows"),
        (CSV.replace("weight", "height"), {}, "2 columns named 'height'"),
        (CSV.replace(",weight", ""), {}, "row 2, has more cells than the header"),
        (CSV + '05,"north\n', {}, "cut short"),
        (
            "Title\n\n" + CSV.replace("\n03", "\n\n03").replace("1.75", "(2)"),
            {},
            r"row 7, column 'height' holds '\(2\)'",
        ),
    ],
)
def test_what_cannot_be_read_is_explained(read_csv, text, options, message):
    with pytest.raises(ValueError, match=message):
        read_csv(text, **options)


WIDE = 2048  # pandas reads a table of this width in blocks of 256 rows


@pytest.mark.parametrize("surplus", [",9", ",9,9"])
@pytest.mark.parametrize("row", [100, 258])
def test_a_row_with_surplus_cells_is_caught_even_at_the_start_of_a_block(read_csv, row, surplus):
    lines = [",".join(f"p{i}" for i in range(WIDE)), *[",".join("1" * WIDE)] * 260]
    lines[row - 1] += surplus
    with pytest.raises(ValueError, match=f"row {row}, has more cells"):
        read_csv("\n".join(lines))


@pytest.mark.filterwarnings("ignore::pandas.errors.DtypeWarning")
def test_blocks_of_different_types_join(read_csv):
    header, rest = "".join(f"p{i};" for i in range(WIDE)), "0;" * (WIDE - 1)
    data = read_csv(f"{header}label\n" + f"1,5;{rest}1\n" * 260 + f"1.000,5;{rest}NA\n")
    assert data.X[:, 0].tolist() == [1.5] * 260 + [1000.5]
    assert data.classes.tolist() == ["1", "NA"]


def test_the_preview_shows_first_rows_and_guesses():
    kind, preview = preview_upload({"t.csv": (CSV + BODY * 50).replace("30", "").encode()})
    assert (kind, preview.head.shape) == ("tables", (5, 5))
    assert (preview.roles.label_column, preview.roles.domain_column) == ("label", "site")


@given(
    rows=st.lists(
        st.tuples(st.floats(-1e9, 1e9), st.text('ab,;"\t|\n', max_size=4).map("<{}>".format)),
        min_size=1,
        max_size=6,
    ),
    form=st.sampled_from([(",", "."), (";", ","), ("\t", ".")]),
)
def test_what_pandas_writes_comes_back(rows, form):
    frame = pd.DataFrame(rows, columns=["p", "label"])
    text = frame.to_csv(sep=form[0], decimal=form[1])
    data = load_upload({"t.csv": text.encode()}, similar_names="keep")
    np.testing.assert_allclose(data.X[:, 0], frame["p"], rtol=1e-12, atol=1e-15)
    assert data.y.tolist() == frame["label"].tolist()
