"""Settings are read from a link, and print as one that means the same."""

from urllib.parse import urlsplit

import pytest

from tests.release.stored import FIRST, SECOND, read_json
from zsda_core.views.capls.settings import CaplsSettings
from zsda_core.views.compare.settings import CompareSettings
from zsda_core.views.data import DataSettings
from zsda_core.views.lessons.settings import LessonSettings
from zsda_core.views.link import Link
from zsda_core.views.playground.settings import PlaygroundSettings
from zsda_core.views.settings import PAGES, Settings, UnsuitedError
from zsda_core.views.start import StartSettings
from zsda_core.views.subspace.settings import SubspaceSettings
from zsda_core.views.unseen import UnseenSettings
from zsda_core.views.vectors.settings import VectorsSettings

KINDS = {
    kind.page: kind
    for kind in (
        StartSettings,
        LessonSettings,
        PlaygroundSettings,
        DataSettings,
        VectorsSettings,
        SubspaceSettings,
        CaplsSettings,
        UnseenSettings,
        CompareSettings,
    )
}
RELEASED = [*read_json(FIRST / "links.json"), *read_json(SECOND / "links.json")]


def test_each_page_has_one_class_of_settings():
    assert list(KINDS) == list(PAGES) and set(Settings.__subclasses__()) == set(KINDS.values())


@pytest.mark.parametrize("address", [*PAGES, *RELEASED], ids=lambda link: link.partition("?")[0])
def test_settings_print_a_link_that_gives_them_again(address):
    kind = KINDS[urlsplit(address).path]
    settings = kind.parse(address)
    assert kind.parse(settings.link()).fingerprint == settings.fingerprint
    given = Link.parse(address).chosen
    assert all(given.get(name, texts) == texts for name, texts in settings.query().items())


def test_a_value_that_does_not_fit_is_refused_where_there_is_no_visitor_to_tell():
    with pytest.raises(ValueError, match=r"“99” is not a value for \*\*domains"):
        PlaygroundSettings.parse("playground?domains=99")


def test_a_split_without_a_source_says_so():
    with pytest.raises(UnsuitedError, match="source"):
        DataSettings.parse("data?data=digit-edges&target=mnist&target=uci")


def test_a_choice_waits_for_the_thing_that_it_was_made_for():
    link = Link.parse("page?k=5")
    assert [link.number("k", 1, 9, 2, under=method) for method in "aba"] == [5, 2, 5]


def test_a_position_past_the_end_is_kept_for_when_there_are_more_steps():
    link = Link()
    link.write("step", 15)
    assert [link.position("step", count) for count in (5, 21)] == [4, 15]
