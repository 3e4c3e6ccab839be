"""The upload and download panels, without a browser."""

import io
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

from pages.parts.common import takeaway
from pages.parts.data import importer, read_controls
from pages.parts.runtime import visitors
from tests.app.odd_data import blobs
from zsda_core.datasets.catalogue import DOWNLOADS

TABLE = b"p,q,kind,site\n1.5,5,0,a\n2.5,-999,1,a\n3.5,7,0,b\n4.5,8,1,b\n"


def offer(page, **files):
    opened = page("data", **{"data-tab": "Bring your own", "data": "turning-moons"})
    contents = [(name.replace("_", "."), content, "") for name, content in files.items()]
    opened.test.file_uploader(key="import files").set_value(contents)
    return opened.run()


def control(opened, label):
    test = opened.test
    return next(item for item in (*test.selectbox, *test.text_input) if item.label == label)


def choose(opened, label, option):
    box = control(opened, label)
    box.set_value(box.options.index(option))
    return opened.run()


def use(opened):
    opened.test.button(key="import use").click()
    return opened.run().visitor.uploads[opened.settings["data"][0]]


def test_guesses_are_shown_and_can_be_changed(page):
    opened = offer(page, t_csv=TABLE)
    assert control(opened, "Domain column").options[0] == "site"
    assert "0 labelled" in opened.text and "999 looks like" in opened.text
    choose(opened, "Label column", "kind")
    choose(opened, "Task", "Regression")
    control(opened, "Numbers that mean “missing”").set_value("-999")
    choose(opened, "Missing cells", "Fill with the domain's median")
    assert not opened.visitor.uploads_named("upload")
    data = use(opened)
    assert (data.task, data.y.tolist(), data.X[1, 1]) == ("regression", [0, 1, 0, 1], 5)
    assert data.origin["label_column"] == "kind"


def test_a_mat_file_that_crashes_its_parser_leaves_the_app_running(page):
    savemat(stream := io.BytesIO(), {"X": np.eye(3)})
    sound = stream.getvalue()
    damaged = sound[:176] + b"\xc8" + sound[177:]  # a type of number that does not exist
    assert "damaged" in offer(page, t_mat=damaged).test.error[0].value
    assert use(offer(page, t_mat=sound)).X.tolist() == np.eye(3).tolist()


def back_to_the_panel(opened):
    return opened.change(**{"data-tab": "Bring your own"})


def test_choices_can_be_changed_later_without_a_new_upload(page):
    opened = choose(offer(page, t_csv=TABLE), "Label column", "kind")
    assert use(opened).feature_names == ["p", "q"]
    assert not back_to_the_panel(opened).test.file_uploader(key="import files").value
    data = use(choose(opened, "Task", "Regression"))
    assert (data.task, data.origin["label_column"]) == ("regression", "kind")


def test_files_without_room_are_used_but_not_kept_nor_are_the_last(page, monkeypatch):
    opened = offer(page, first_csv=TABLE)
    use(opened)
    taken = sum(sum(visitor.upload_bytes.values()) for visitor in visitors.everyone())
    monkeypatch.setattr(visitors, "UPLOAD_BYTES", taken + 20_000)
    padded = TABLE.replace(b"1.5", b"1.5" + b"0" * 50_000)
    uploader = back_to_the_panel(opened).test.file_uploader(key="import files")
    uploader.set_value([("second.csv", padded, "")])
    assert use(opened.run()).name == "second"
    assert "import use" not in [button.key for button in back_to_the_panel(opened).test.button]


def test_a_choice_that_cannot_work_is_an_error_and_nothing_to_use(page):
    opened = choose(offer(page, t_csv=TABLE), "Label column", "site")
    assert "two roles" in opened.test.error[0].value
    assert "import use" not in [button.key for button in opened.test.button]


def test_arrays_a_file_per_domain(page):
    content = io.BytesIO()
    np.savez(content, X=np.eye(2), y=[1, 2])
    data = use(offer(page, lab_npz=content.getvalue(), field_npz=content.getvalue()))
    assert data.domain_names == ["field", "lab"]


def test_a_public_server_neither_downloads_nor_embeds(page, monkeypatch):
    content = io.BytesIO()
    Image.new("L", (4, 4)).save(content, "PNG")
    opened = offer(page, a_png=content.getvalue())
    for module in (importer, read_controls):
        monkeypatch.setattr(module, "PUBLIC", True)
    assert control(opened.run(), "Features").options == ["pixels"]
    opened.go("data", **{"data-tab": "The papers' data sets"})
    assert "downloads nothing" in opened.text
    assert "download start" not in [button.key for button in opened.test.button]


@pytest.fixture
def offline(tmp_path, monkeypatch):
    """School's address becomes one that no connection can be made to."""
    monkeypatch.setenv("ZSDA_CACHE", str(tmp_path))
    school = DOWNLOADS["school"]
    files = (replace(school.files[0], url="nowhere:school.mat"),)
    monkeypatch.setitem(DOWNLOADS, "school", replace(school, files=files))
    return tmp_path / "downloads" / "school" / "school.mat"


def test_the_download_button_without_a_network(page, offline, test_data):
    opened = page("data", **{"data-tab": "The papers' data sets", "data": "turning-moons"})
    opened.test.selectbox(key="download name").set_value("school")
    opened.run().test.button(key="download start").click()
    assert str(offline) in opened.run().test.error[0].value.replace("\\", "")
    offline.write_bytes((test_data / "school" / "school.mat").read_bytes())
    opened.test.button(key="download start").click()
    assert "15,362 rows" in opened.run().text and opened.settings["data"] == ["school"]


def test_a_likely_stand_in_is_a_warning_without_flags(page):
    opened = choose(offer(page, t_csv=TABLE), "Label column", "kind")
    use(opened)
    (warning,) = opened.test.warning
    assert "999 looks like a stand" in warning.value and "missing\\-value" not in opened.text


def test_a_file_that_is_not_yet_confirmed_outlasts_a_reload_with_its_choices(page):
    opened = choose(offer(page, t_csv=TABLE), "Label column", "kind")
    reloaded = page("data", visitor=opened.token, **opened.link)
    assert "Not yet in use" in reloaded.text
    assert use(reloaded).origin["label_column"] == "kind"


def test_a_second_upload_joins_the_first_and_either_can_be_removed(page):
    first = offer(page, t_csv=TABLE)
    use(first)
    second = page("data", visitor=first.token, **{"data-tab": "Bring your own"})
    second.test.file_uploader(key="import files").set_value([("t.csv", TABLE + b"5,9,0,b\n", "")])
    assert len(use(second.run()).X) == 5
    assert first.run().settings["data"] != second.settings["data"]
    assert first.test.selectbox("set-data").options[-2:] == ["t (yours)", "t (yours, 2)"]
    back_to_the_panel(second).press("Remove t \\(yours\\)")
    assert "this server does not have" in first.run().text


def test_a_message_names_no_option_that_the_page_lacks(page):
    opened = offer(page, t_csv=TABLE.replace(b"-999", b""))
    assert "drop their rows" in opened.text
    assert "drop\\-rows" not in opened.text and "\\-\\-" not in opened.text


def zip_of_images(*paths):
    image, content = io.BytesIO(), io.BytesIO()
    Image.new("L", (4, 4)).save(image, "PNG")
    with zipfile.ZipFile(content, "w") as archive:
        for path in paths:
            archive.writestr(path, image.getvalue())
    return content.getvalue()


def test_images_show_their_domains_classes_and_ids_before_they_are_used(page, monkeypatch):
    monkeypatch.setattr(read_controls, "find_spec", lambda name: None)
    opened = offer(page, set_zip=zip_of_images("a/cat/1.png", "a/dog/2.png", "new/3.png"))
    for fact in ("Domains: a, new", "no labels: new", "Classes: cat, dog", r"Ids: a\/cat\/1"):
        assert fact in opened.text
    assert 'pip install ".[images]"' in opened.text and opened.settings["data"] == ["turning-moons"]
    use(opened)
    assert "To get predictions for new" in opened.text


def test_class_folders_alone_leave_the_data_as_they_were(page):
    opened = offer(page, pets_zip=zip_of_images("cat/1.png", "dog/2.png"))
    assert "this is one domain" in opened.test.error[0].value
    assert "import use" not in [button.key for button in opened.test.button]
    assert opened.settings["data"] == ["turning-moons"]


def test_a_table_without_labels_can_be_looked_at_and_other_pages_say_why_not_there(page):
    opened = offer(page, t_csv=TABLE)
    assert "No row has a label" in opened.text and "Ids: row numbers" in opened.text
    use(opened)
    assert len(opened.charts["samples"]["data"][0]["text"]) == 4
    assert "These data have no labels" in opened.go("vectors").text


HERD = b"p,q,label\n1.25,50,u\n2.25,60,v\n3.25,70,u\n4.25,80,v\n"


@pytest.mark.parametrize(
    ("first", "name"),
    [
        (HERD.replace(b"60", b"65"), "other.csv"),  # most lines are the same
        (b"p,q,label\n9,8,u\n7,6,v\n", "herd (1).csv"),
        (b"p,q,label\n9,,u\n7,6,v\n", "other.csv"),  # it follows an error
    ],
)
@pytest.mark.parametrize(("answer", "n_domains"), [("Yes, replace it", 1), ("No, read both", 2)])
def test_a_file_that_may_correct_another_is_asked_about(page, first, name, answer, n_domains):
    opened = offer(page, herd_csv=first)
    opened.test.file_uploader(key="import files").upload("herd.csv", first).upload(name, HERD)
    assert "a corrected copy of herd" in opened.run().text
    assert "import use" not in [button.key for button in opened.test.button]
    choose(opened.press(answer), "Missing cells", "Drop their rows")
    assert len(use(opened).domain_names) == n_domains


def test_sentences_with_no_header_and_merged_labels(page):
    rows = "".join(f"It was {n} times as good as that.\t{n % 3}\n" for n in range(9))
    opened = choose(offer(page, a_txt=rows.encode()), "Label column", "column 2")
    control(opened, "Labels to merge").set_value("1,2=good; 0=bad")
    data = use(opened.run())
    assert (data.classes.tolist(), data.X.shape[1]) == (["bad", "good"], 1024)
    assert "It was 0 times" in opened.charts["samples"]["data"][0]["text"][0]


def test_the_keys_of_arrays_can_be_named(page):
    np.savez(content := io.BytesIO(), emb=np.eye(2), kind=[3, 4])
    opened = offer(page, a_npz=content.getvalue())
    assert "It has: emb, kind" in opened.test.error[0].value.replace("\\", "")
    control(opened, "Key of the features").set_value("emb")
    control(opened, "Key of the labels").set_value("kind")
    assert use(opened.run()).y.tolist() == [3, 4]


def test_the_page_and_its_files_say_when_ids_are_row_numbers(page, monkeypatch):
    offered = {}
    monkeypatch.setattr(takeaway, "panel", lambda prefix, tables, *rest: offered.update(tables))
    data = blobs(ids_are_row_numbers=True)
    assert "holds row numbers" in page("capls", data, steps="2", **{"capls-tab": "Take away"}).text
    assert [set(table()["id_is"]) for table in offered.values()] == [{"row number"}] * 2
