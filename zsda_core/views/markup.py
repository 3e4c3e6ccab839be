"""Markdown as HTML that asks nothing of any host: no raw HTML, no images, and MathML for TeX."""

import re
from functools import cache
from typing import Any
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

# Streamlit's ways to write a badge or a quiet remark, such as ":blue-badge[Try]".
_STYLED = re.compile(r":(\w+-badge|small|gray)\[([^\[\]]*)\]")
# The converter writes each symbol as a character reference, which serialising escapes once more.
_ESCAPED_REFERENCE = re.compile(r"&amp;(#x[0-9A-Fa-f]+;)")
_PRIME = "&#x02032;"


def _mathml(tex: str, options: dict[str, Any]) -> str:
    try:
        formula = convert_to_element(tex, display="block" if options["display_mode"] else "inline")
    except Exception as error:  # the converter's errors have no common class
        raise ValueError(f"The formula '{tex.strip()}' is not valid TeX.") from error
    # Without a font made for mathematics, a prime is too small to see once it is raised again.
    for power in formula.iter("msup"):
        if power[-1].text == _PRIME:
            power.tag = "mrow"
    return _ESCAPED_REFERENCE.sub(r"&\1", ElementTree.tostring(formula, encoding="unicode"))


@cache
def _reader() -> MarkdownIt:
    reader = MarkdownIt("js-default").disable("image")
    return reader.use(dollarmath_plugin, double_inline=True, renderer=_mathml)


def to_html(markdown: str) -> str:
    text: str = _reader().render(markdown)
    while _STYLED.search(text):  # from the inside out, since one may hold another
        text = _STYLED.sub(r'<span class="\1">\2</span>', text)
    return text


def line_to_html(markdown: str) -> str:
    """For a heading or a label, which has no paragraphs."""
    return str(_reader().renderInline(markdown))
