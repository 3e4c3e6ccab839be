import json
import pickle

import numpy as np
import pytest

from zsda_core.datasets import cache as cached_sets
from zsda_core.datasets.loading import load_upload
from zsda_core.datasets.notes import Cure, Note, ReadError, as_note, warning

TABLE = "p,born (--keep) date,label\n1,5,u\n2,6,v\n-999,7,u\n3,8,v\n"


def details(notes):
    return [(note, vars(as_note(note))) for note in notes]


def test_a_note_is_text_with_flags_and_has_words_without():
    note = warning("Odd", Cure("label_column"), ". Fill", Cure("missing", "--missing fill"))
    assert json.dumps([note]) == '["Warning: Odd (--label-column). Fill (--missing fill)."]'
    assert (note.kind, note.words) == ("warning", "Warning: Odd. Fill.")
    assert note.options == ["label_column", "missing"]


def test_a_users_text_is_never_taken_for_a_flag_or_a_warning(read_csv):
    left_out = next(as_note(note) for note in read_csv(TABLE).notes if "born" in note)
    assert left_out.words == "Left out as dates: born (--keep) date."
    assert as_note("Warning: a.csv was transposed.").kind == "remark"


def test_notes_and_errors_cross_to_another_process_whole():
    error = ReadError(Note("Odd", Cure("sheet")), " Or not", Cure("task"), files=["a.csv"])
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), copy.option, copy.files) == (str(error), "sheet", ("a.csv",))
    assert details([copy.note]) == details([error.note])


@pytest.mark.parametrize("faulty", [b"p,q\n1.5,\n2.5,3\n", b"p,p\n1.5,2\n", b"p,q\n\xff,1\n"])
def test_an_error_says_which_file_is_at_fault(faulty):
    with pytest.raises(ReadError) as caught:
        load_upload({"a.csv": b"p,q\n1.5,2\n", "data.csv": faulty})
    assert set(caught.value.files) == {"data.csv"}


def test_the_cache_keeps_kinds_and_cures_and_finds_the_kinds_in_older_sets(read_csv):
    data = read_csv(TABLE)
    cached_sets.store("mine", data)
    assert details(cached_sets.load("mine").notes) == details(data.notes)
    with np.load(path := cached_sets.cached_path("mine")) as stored:
        arrays = dict(stored)
    older = json.loads(arrays.pop("details").item())
    del older["note_details"], older["encoder"]
    np.savez(path, details=json.dumps(older), **arrays)
    notes = cached_sets.load("mine").notes
    assert notes == data.notes and notes[-1].kind == "warning" and "--" not in notes[-1].words
