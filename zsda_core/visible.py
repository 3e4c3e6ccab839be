"""Names come from files, and must not steer whatever shows them."""

import re

# The controls that move a terminal's cursor, and those that set the direction of the text after.
_STEERING = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def visible(value: object, keep: str = "") -> str:
    r"""``value`` as text, with each steering character spelt out unless it is in ``keep``.

    Examples
    --------
    >>> print(visible("cat\x1b[2J \u202edog"))
    cat\x1b[2J \u202edog
    """

    def spelt(found: re.Match[str]) -> str:
        return found[0] if found[0] in keep else ascii(found[0])[1:-1]

    return _STEERING.sub(spelt, str(value))
