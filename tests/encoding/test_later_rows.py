"""However a later file is saved, a domain's rows get the features that training gave them."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from zsda_core.datasets.loading import encode_frame, load_dataset, load_upload
from zsda_core.encoding.encoder import Encoder
from zsda_core.encoding.summaries import SourceSummaries

N_ROWS = 90
READING = {"label_column": "ill", "domain_column": "ward", "missing_values": "chol=0"}


def stored(data):
    return Encoder.from_json(json.loads(json.dumps(data.encoder.to_json(), allow_nan=False)))


def random_table(rng):
    """Every cell as it is typed. The last ward's codes all look like numbers."""

    def some(*texts):
        return rng.choice(texts, N_ROWS)

    def numbers(*others):
        typed = rng.normal(20, 4, N_ROWS).round(2).astype(str)
        return np.where(rng.random(N_ROWS) < 0.15, some(*others), typed)

    optional = {
        "dose": numbers("", "NA"),
        "chol": numbers("0"),
        "crp": numbers("<5", ">40", "trace"),
        "children": some("0", "1", "2", "3+"),
        "code": np.r_[some("01", "02", "A", "B")[:60], some("01", "02")[:30]],
        "smokes": some("yes", "no", "gave up", ""),
        "veneer": some("None", "brick", "stone"),
        "insured": some("TRUE", "FALSE"),
        "consent": np.r_[some("true", "false", "later")[:60], some("true", "false")[:30]],
    }
    kept = {name: cells for name, cells in optional.items() if name == "chol" or rng.random() < 0.7}
    table = pd.DataFrame({"id": [f"r{row}" for row in range(N_ROWS)], **kept})
    table["ward"] = np.repeat(["01", "02", "03"], 30)
    table["ill"] = some(*[("u", "v"), ("0", "1"), ("01", "02", "A")][rng.integers(3)])
    return table[rng.permutation(table.columns)]


def retyped(rows, rng):
    """The same rows as someone else might hand them in."""
    rows = rows.sample(frac=1, random_state=rng).assign(remark="seen twice")
    if "smokes" in rows:
        rows["smokes"] = rows["smokes"].map([str.title, str.upper, " {} ".format][rng.integers(3)])
    rows["ill"] = [rows["ill"], "NA", ""][rng.integers(3)]
    rows = rows.drop(columns=[name for name in ("ill", "ward", "remark") if rng.random() < 0.4])
    return rows[rng.permutation(rows.columns)].rename(columns=[str, str.upper][rng.integers(2)])


def every_reading(rows, like):
    text = rows.to_csv(index=False)
    parsed = pd.read_csv(io.StringIO(text))
    files = {
        "later.csv": text.encode(),
        "tabs.txt": b"Next month\n\n" + rows.to_csv(index=False, sep="\t").encode(),
        "german.csv": text.replace(",", ";").replace(".", ",").encode(),
        "later.parquet": parsed.to_parquet(),
    }
    yield from (load_upload({name: content}, like=like) for name, content in files.items())
    yield load_dataset(parsed, like=like)


def by_id(data):
    return dict(zip(data.row_ids, data.X.tolist(), strict=True))


@pytest.mark.parametrize("seed", range(9))
def test_a_domain_gets_the_features_that_training_gave_it(read_csv, seed):
    rng = np.random.default_rng(seed)
    table = random_table(rng)
    missing = ["fill", "drop-rows", "drop-columns"][seed % 3]
    data = read_csv(table.to_csv(index=False), separator="comma", missing=missing, **READING)
    ids = data.row_ids[data.rows("03")]
    rows = retyped(table[60:], rng)
    for later in every_reading(rows, stored(data)):
        assert by_id(later) == {name: by_id(data)[name] for name in ids}
        assert later.warnings == [] and len(later.domain_names) == 1
        assert ("03" in later.domain_names) == ("ward" in rows.columns.str.lower())
        labels = dict(zip(data.row_ids, data.y, strict=True))
        assert later.y[later.labelled].tolist() == [
            labels[i] for i in later.row_ids[later.labelled]
        ]


@pytest.mark.parametrize("seed", range(12))
def test_so_does_any_row_without_a_gap_on_its_own(read_csv, seed):
    rng = np.random.default_rng(seed)
    table = random_table(rng)
    data = read_csv(table.to_csv(index=False), missing="drop-rows", **READING)
    name = rng.choice(data.row_ids)
    for later in every_reading(retyped(table[table["id"] == name], rng), stored(data)):
        assert by_id(later) == {name: by_id(data)[name]}


@pytest.mark.parametrize("labels", ["NA,NA", "?,?", ","])
@pytest.mark.parametrize("training", ["u,v,u,v", "0,1,0,1", "u,v,NA,NA", "0.5,1.5,2,7"])
def test_labels_that_are_all_marks_for_a_gap_are_none(read_csv, training, labels):
    def table(cells):
        return "p,label\n" + "".join(f"{i}.5,{y}\n" for i, y in enumerate(cells.split(",")))

    assert not read_csv(table(labels), like=stored(read_csv(table(training)))).labelled.any()


def test_a_class_that_looks_like_such_a_mark_stays_a_class(read_csv):
    data = read_csv("p,label\n0.5,-1\n1.5,1\n2.5,1\n3.5,-1\n")
    later = read_csv("p,label\n0.5,-1\n1.5,-1\n", like=stored(data))
    assert later.y.tolist() == [-1, -1] and later.labelled.all()


@pytest.mark.parametrize("later", ["u,1.5,7\n", "1.5,7\n", "1.5;7\n", "kind,p,q\nu,1.5,7\n"])
def test_without_a_header_columns_go_by_their_places(read_csv, later):
    data = read_csv("u,0.5,3\nv,2.5,4\nu,3.5,9\n", label_column="first")
    assert read_csv(later, like=stored(data)).X.tolist() == [[1.5, 7]]
    assert load_dataset(pd.DataFrame([[1.5, 7]]), like=stored(data)).X.tolist() == [[1.5, 7]]


@pytest.mark.parametrize("later", ["The food, amazing.", "Fine.\nNot bad, for a Monday."])
def test_short_sentences_with_no_header_or_label_stay_whole(read_csv, later):
    data = read_csv(
        "it was very good\t1\nwe will not return\t0\nit was a bit cold\t0\n", label_column="last"
    )
    assert read_csv(later, like=stored(data)).sentences.tolist() == later.split("\n")


def test_places_are_a_guess_where_training_had_names(read_csv):
    data = read_csv("p,q,label\n0.5,3,u\n2.5,4,v\n")
    later = read_csv("1.5,7\n", like=stored(data))
    assert later.X.tolist() == [[1.5, 7]] and "by their places, as p, q" in later.warnings[0]


def test_a_header_outranks_the_names_that_training_was_given(read_csv):
    data = read_csv("0.5,3,u\n2.5,4,v\n", column_names="p,q,label", header_row=0)
    assert read_csv("q,p,label\n7,1.5,u\n", like=stored(data)).X.tolist() == [[1.5, 7]]


def test_training_settles_a_decimal_mark_that_one_row_leaves_open(read_csv):
    data = read_csv("p;q;label\n1.234,5;2,5;u\n7,5;3,5;v\n")
    assert read_csv("p;q\n1.234;3\n", like=stored(data)).X.tolist() == [[1234, 3]]
    assert read_csv("p,q\n1.234,3\n", like=stored(data)).X.tolist() == [[1.234, 3]]
    frame = pd.DataFrame({"p": ["1,5"], "q": [3]})
    assert load_dataset(frame, like=stored(data)).X.tolist() == [[1.5, 3]]


def test_a_first_row_of_letters_above_digits_is_no_row_of_units(read_csv):
    data = read_csv("code,label\n" + "01,u\n02,v\nA,u\nB,v\n" * 4)
    assert len(read_csv("code\nA\n01\n02\n01\n", like=stored(data)).X) == 4


def test_a_last_row_with_one_filled_cell_is_no_remark(read_csv):
    data = read_csv("p,q,r,label\n1,2,3,u\n4,5,6,v\n", missing="fill")
    later = read_csv("p,q,r\n1,2,3\n4,,\n", like=stored(data))
    assert later.X.tolist() == [[1, 2, 3], [4, 2, 3]]


def test_columns_that_training_lacked_may_give_the_ids_and_domains(read_csv):
    data = load_upload({"a.csv": b"p,label\n0.5,u\n", "b.csv": b"p,label\n1.5,v\n"})
    later = read_csv("id,site,p\nk,c,1.5\nm,d,2.5\n", like=stored(data))
    assert (later.row_ids.tolist(), later.domain_names) == (["k", "m"], ["c", "d"])
    with pytest.raises(ValueError, match="no column 'stie'"):
        read_csv("site,p\nc,1.5\n", like=stored(data), domain_column="stie")


def test_a_file_on_its_own_names_the_domain_as_it_did_among_the_others(tmp_path):
    X, y = np.array([[0.5, 1], [2, 3]]), np.array([0, 1])
    for name in ("dslr", "webcam"):
        np.savez(tmp_path / f"{name}_surf.npz", X=X, y=y)
        np.save(tmp_path / f"{name}_X.npy", X)
        np.save(tmp_path / f"{name}_y.npy", y)
    for later in (tmp_path / "dslr_surf.npz", tmp_path / "dslr_X.npy"):
        data = load_dataset(sorted(tmp_path.glob(f"*{later.suffix}")))
        assert load_dataset(later, like=stored(data)).domain_names == ["dslr"]


def test_arrays_and_tables_serve_for_each_other(read_csv):
    arrays = load_dataset(np.array([[0.5, 1], [2, 3]]), y=[0, 1])
    assert read_csv("id,p,q,label\nk,4.5,5,0\n", like=stored(arrays)).X.tolist() == [[4.5, 5]]
    table = read_csv("p,q,label\n0.5,1,u\n2,3,v\n")
    assert load_dataset(np.array([[4.5, 5]]), like=stored(table)).X.tolist() == [[4.5, 5]]


def test_a_frame_for_prediction_is_numbered_by_place_and_its_labels_are_not_read(read_csv):
    data = read_csv("p,site,y\n0.5,a,1.5\n,a,2.5\n3.5,b,0.5\n", missing="drop-rows")
    frame = pd.DataFrame({"p": [1.5, None, 2.5], "site": list("ccd"), "y": "soon"}, [7, 7, 3])
    for given in (frame, frame.set_index("site")):
        later = encode_frame(given, stored(data))
        assert (later.row_ids.tolist(), later.domain.tolist()) == ([0, 2], ["c", "d"])


@pytest.mark.parametrize(
    "damage",
    [
        {"features": "p"},
        {"features": []},
        {"features": [{"name": "p", "column": 3}]},
        {"features": [{"name": "p", "column": "p", "entry": 10**9}]},
        {"features": [{"name": "p", "column": "p", "median": "7"}]},
        {"features": [{"name": "p", "column": "p", "median": float("inf")}]},
        {"features": [{"name": "p", "column": "p", "category": "a"}] * 2},
        {"missing": "guess"},
        {"reading": {"header_row": "1"}},
        {"earlier": {"separator": "(a+)+"}},
        {"features": [], "images": {"side": 10**6}},
        {"features": [], "images": {"white": 0}},
        {"features": [], "images": {"model": "a/b", "revision": "../c"}},
    ],
)
def test_a_damaged_encoder_is_refused(read_columns, damage):
    with pytest.raises(ValueError, match="The encoder is damaged"):
        Encoder.from_json(read_columns().encoder.to_json() | damage)


def test_a_stored_encoder_sets_no_other_option(read_columns):
    reading = {"attributes": "other.csv", "limits": {}, "image_features": "a/b", "seed": 2}
    encoder = Encoder.from_json(read_columns().encoder.to_json() | {"reading": reading})
    assert encoder.reading == {"seed": 2}


@pytest.mark.parametrize(
    ("change", "is_far"),
    [(lambda x: x / 10.76, True), (lambda x: x * 1000, True), (lambda x: x * 1.3, False)],
)
def test_a_column_in_another_unit_is_named(change, is_far):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"area": rng.lognormal(7.2, 0.35, 400), "age": rng.normal(size=400)})
    table["site"], table["label"] = np.repeat(list("abcd"), 100), "u"
    table.loc[300:, "area"] = change(table["area"][300:])
    data = load_dataset(table)
    summaries = SourceSummaries.from_state(SourceSummaries.of(data, list("abc")).state())
    found = summaries.warnings(data, ["d"])
    assert [text.startswith("In d, the values of area lie far") for text in found] == [
        True
    ] * is_far


def test_so_is_it_in_a_lone_row_and_in_a_column_with_zeros():
    sizes = np.random.default_rng(0).uniform(500, 2500, (200, 2))
    sizes[::10, 1] = 0
    summaries = SourceSummaries.of(load_dataset(sizes, domain=["a", "b"] * 100), ["a", "b"])
    assert summaries.far_columns(sizes / 10).tolist() == [0, 1]
    assert summaries.far_columns(sizes[1:2] / 10).tolist() == [0]
    assert not any(len(summaries.far_columns(row[None] * 1.2)) for row in sizes)


@pytest.mark.parametrize("damage", [{"names": [1, 2]}, {"std": np.ones((2, 9))}, {"counts": None}])
def test_damaged_summaries_are_refused(read_columns, damage):
    state = SourceSummaries.of(read_columns(), ["a", "b"]).state()
    with pytest.raises(ValueError, match="damaged"):
        SourceSummaries.from_state(state | damage)


def test_ames_in_square_metres_is_caught_and_seldom_otherwise(test_data):
    table = pd.read_csv(test_data / "new-sites" / "ames.csv")
    data = load_dataset(table, label_column="price", domain_column="Neighborhood", missing="fill")
    areas = table.filter(regex="(?i)area|SF$")
    metric = load_dataset(table.assign(**areas / 10.764), like=data.encoder)
    false_alarms = 0
    for name in data.domain_names:
        summaries = SourceSummaries.of(data, data.roles(name)[1])
        assert "area" in summaries.warnings(metric, [name])[0]
        false_alarms += len(summaries.warnings(data, [name]))
    assert false_alarms <= 2
