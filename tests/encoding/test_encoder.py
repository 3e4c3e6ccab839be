"""A fitted encoder gives later rows the features that training would have given them."""

import json

import numpy as np
import pytest

from zsda_core.datasets import cache as cached_sets
from zsda_core.datasets.loading import load_dataset, load_upload
from zsda_core.encoding.encoder import Encoder


def stored(data):
    """The data's encoder, after a trip through JSON."""
    return Encoder.from_json(json.loads(json.dumps(data.encoder.to_json(), allow_nan=False)))


def test_codes_stay_text_in_a_file_where_all_look_like_numbers(read_csv):
    data = read_csv("code,label\n" + "01,u\n02,v\nA,u\nB,v\nA,v\nB,u\nC,u\n" * 2)
    assert data.encoder.categories == {"code": ["01", "02", "A", "B", "C"]}
    new = read_csv("code,label\n02,u\n01,v\n", like=stored(data))
    assert new.X.tolist() == [[0, 1, 0, 0, 0], [1, 0, 0, 0, 0]]


def test_a_code_is_one_category_though_one_file_has_no_letters():
    files = {"a.csv": b"code,label\n01,u\n02,v\n01,v\n", "b.csv": b"code\n01\n" + b"A\nB\n" * 4}
    data = load_upload(files)
    assert data.feature_names == ["code=01", "code=02", "code=A", "code=B"]
    assert np.array_equal(load_upload(files, like=stored(data)).X, data.X)


def test_a_category_may_change_its_case_and_a_new_one_is_named(read_columns):
    data = read_columns(smokes=["yes", "no", "no"] * 4)
    new = read_columns({"like": stored(data)}, smokes=["YES", "No", "NA", "quit"] * 3)
    assert new.X[:4, 1:].tolist() == [[0, 1], [1, 0], [0, 0], [0, 0]]
    assert new.warnings == [
        "In 3 rows, smokes has a value that training never saw, and so counts as empty: quit (3)."
    ]


def test_a_lone_row_takes_the_median_of_training_even_where_that_had_no_gap(read_csv):
    data = read_csv("p,q,label\n1,10,u\n-999,20,v\n5,60,u\n", missing="fill", missing_values=-999)
    assert read_csv("p,q,label\n-999,,u\n", like=stored(data)).X.tolist() == [[3, 20]]


def test_a_column_that_the_model_needs_is_never_dropped(read_csv):
    data = read_csv("p,q,r\n1,2,3\n4,,6\n7,8,9\n", missing="drop-columns")
    assert read_csv("r,p\n1.5,2.5\n", like=stored(data)).X.tolist() == [[2.5, 1.5]]
    with pytest.raises(ValueError, match=r"column 'r' is empty.*\(--missing drop-rows or fill\)"):
        read_csv("p,r\n1,\n2,3\n", like=stored(data))
    with pytest.raises(ValueError, match="lack columns that the model needs: r"):
        read_csv("p,q\n1.5,2\n", like=stored(data))


def test_the_layout_and_the_meaning_of_labels_are_remembered(read_csv):
    options = {"column_names": "p,q,label", "merge_labels": "1,2=ill", "decimal": ","}
    data = read_csv("1,500;2;0\n2,500;3;1\n3,500;5;2\n", **options)
    new = read_csv("1,250;7;2\n2,250;9;0\n", like=stored(data))
    assert (new.X.tolist(), new.y.tolist()) == ([[1.25, 7], [2.25, 9]], ["ill", "0"])
    assert read_csv("1,250;7;0\n2,250;9;0\n", like=stored(data)).y.tolist() == ["0", "0"]
    assert not read_csv("1,250;7\n2,250;9\n", like=stored(data)).labelled.any()


def test_sentences_are_counted_again(read_csv):
    lines = ["the food was very good,u\n", "we will never come back,v\n", "it was not too bad,u\n"]
    data = read_csv("review,label\n" + "".join(lines))
    new = read_csv("review,label\n" + lines[1], like=stored(data))
    assert (data.encoder.sentence_column, data.encoder.sentences.model) == ("review", "words")
    assert np.array_equal(new.X, data.X[1:2]) and new.sentences.tolist() == [lines[1][:-3]]


def test_arrays_keep_their_type_and_must_have_the_same_width():
    X = np.array([[1, np.nan, 3], [4, 5, -1], [7, 8, 9]], dtype=np.float32)
    data = load_dataset(X, y=[0, 1, 0], missing="fill", missing_values=-1)
    new = load_dataset(X[1:2], like=stored(data))
    assert (new.X.tolist(), new.X.dtype, new.feature_names) == ([[4, 5, 6]], np.float32, None)
    with pytest.raises(ValueError, match="takes 3 columns, but these data have 2"):
        load_dataset(X[:, :2], like=stored(data))


def test_images_and_tables_do_not_mix(read_columns, picture):
    images = {"a/u/1.png": picture(1), "a/v/2.png": picture(2)}
    data = load_upload(images)
    assert np.array_equal(load_upload(images, like=stored(data)).X, data.X)
    with pytest.raises(ValueError, match="takes images"):
        read_columns({"like": stored(data)})
    with pytest.raises(ValueError, match="these data are images"):
        load_upload(images, like=stored(read_columns()))


def test_the_cache_keeps_the_encoder(read_columns):
    data = read_columns({"missing": "fill"}, sex=["f", "m", "m"] * 4)
    cached_sets.store("mine", data)
    assert cached_sets.load("mine").encoder == data.encoder


def test_names_alone_give_the_features_that_an_older_model_always_got(read_csv):
    names = ["code=01", "sex=yes", "p"]
    data = read_csv("p,code,sex\n0.5,01,Yes\n1.5,02,yes\n", features=names)
    assert (data.feature_names, data.X.tolist()) == (names, [[0, 0, 0.5], [0, 1, 1.5]])
