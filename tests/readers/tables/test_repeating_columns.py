"""Groups and domains under names that say nothing, and headers that come again."""

import io

import numpy as np
import pandas as pd
import pytest

from zsda_core.cli.reading import read
from zsda_core.datasets.loading import load_dataset, load_upload

ANIMALS = np.repeat(np.arange(12) + 401, 4)


def herd(**columns):
    rng = np.random.default_rng(0)
    table = {"p": rng.normal(size=48), "site": np.repeat(["a", "b"], 24), "y": rng.normal(size=48)}
    return pd.DataFrame(table | columns).sample(frac=1, random_state=0)


@pytest.mark.parametrize("tags", [ANIMALS, [f"cow {number}" for number in ANIMALS]])
def test_a_column_that_repeats_within_domains_is_the_group(tags):
    table = herd(tag=tags)
    data = load_dataset(table)
    assert data.groups.tolist() == table["tag"].astype(str).tolist()
    assert data.feature_names == ["p"] and any('--group-column ""' in n for n in data.notes)
    for undone in (load_dataset(table, group_column=""), load_dataset(table, keep="tag")):
        assert undone.groups is None and len(undone.feature_names) > 1


@pytest.mark.parametrize(
    ("columns", "is_suggested"),
    [
        ({"tag": np.r_[ANIMALS[:-1], 999]}, True),
        ({"age": ANIMALS}, True),
        ({"tag": ANIMALS % 6}, False),
        ({"tag": ANIMALS // 3}, False),
        ({"tag": ANIMALS + 0.5}, False),
    ],
)
def test_in_doubt_it_is_only_suggested(columns, is_suggested):
    data = load_dataset(herd(**columns))
    assert data.groups is None and data.feature_names == ["p", *columns]
    assert any("--group-column" in text for text in data.warnings) == is_suggested


@pytest.mark.parametrize(
    ("path", "label", "domain", "group"),
    [
        ("pigs.csv", "Weight", "site", "Pig"),
        ("gapminder.csv", "lifeExp", "year", None),
        ("ames.csv", "price", "Neighborhood", None),
        ("landmine", "mine", "field", None),
    ],
)
def test_real_tables_get_their_groups_and_a_hint_of_their_domains(
    test_data, path, label, domain, group
):
    options = {"label_column": label, "missing": "fill"}
    data = load_dataset(test_data / "new-sites" / path, domain_column=domain, **options)
    assert data.encoder.earlier.roles.get("group_column") == group and data.warnings == []
    guessed = load_dataset(test_data / "new-sites" / path, **options)
    assert domain in guessed.likely_domains or guessed.domain_names == data.domain_names


@pytest.mark.parametrize("name", ["ward", "zone"])
def test_a_missed_domain_column_is_said_first(tmp_path, name):
    table = herd(sex=["f", "m"] * 24, age=ANIMALS % 5).rename(columns={"site": name})
    table.to_csv(path := str(tmp_path / "t.csv"), index=False)
    said = f"No domain column was found, so all rows are one domain. Likely columns: {name}."
    assert said in load_dataset(path).notes[0]
    with pytest.raises(ValueError, match=said):
        read([path], {}, needs_domains=True)
    assert read([path], {"domain_column": ""}, needs_domains=True).domain_names == ["t"]


@pytest.mark.parametrize(
    "header",
    ["p,code,site,label\n", '\ufeff"p","code","site","label"\n', "p,code,site,label\nkg,,,\n"],
)
def test_a_header_that_comes_again_is_no_row(read_csv, header):
    parts = [f"{n}.5,01,{site},0\n{n}.75,A,{site},1\n" * 2 for n, site in enumerate("abc")]
    clean, joined = read_csv(header + "".join(parts)), read_csv(header + header.join(parts))
    assert joined.fingerprint == clean.fingerprint and joined.y.tolist() == [0, 1] * 6


def test_nor_in_a_table_of_words_or_a_frame(read_csv):
    text = "colour,label\nred,u\nblue,v\nred,v\nblue,u\n" * 2
    for data in (read_csv(text), load_dataset(pd.read_csv(io.StringIO(text)))):
        assert (data.classes.tolist(), data.X.shape) == (["u", "v"], (8, 2))


def test_a_header_in_another_order_is_an_error(read_csv):
    with pytest.raises(ValueError, match="row 4, repeats the header in another order"):
        read_csv("p,q,label\n1,2,u\n3,4,v\nq,p,label\n5,6,u\n7,8,v\n")


def test_arff_categories_may_be_digits():
    classes = ",".join(map(str, range(30)))
    header = f"@relation t\n@attribute cp {{1,2,3}}\n@attribute kind {{{classes}}}\n@data\n"
    rows = "".join(f"{row % 4 % 3 + 1},{row % 30}\n" for row in range(40))
    data = load_upload({"t.arff": (header + rows).encode()})
    assert (data.feature_names, data.task) == (["cp=1", "cp=2", "cp=3"], "classification")


def test_a_hidden_sheet_is_read_only_when_asked_for():
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="openpyxl") as book:
        herd()[:10].to_excel(book, sheet_name="Now", index=False)
        herd().to_excel(book, sheet_name="Old", index=False)
        book.sheets["Old"].sheet_state = "hidden"
    files = {"t.xlsx": content.getvalue()}
    assert (len(load_upload(files).X), len(load_upload(files, sheet="Old").X)) == (10, 48)
