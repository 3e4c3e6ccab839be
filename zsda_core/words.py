"""Names and counts, as messages and captions write them."""

import math
from collections.abc import Iterable


def listing(names: Iterable[object], most: int = 8) -> str:
    """The first few names, for a message."""
    shown = [str(name)[:60] for name in names]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def counted(number: int, thing: str) -> str:
    """Such as "1 row" and "2,000 rows"."""
    return f"1 {thing}" if number == 1 else f"{number:,} {thing}s"


def in_digits(value: float, form: str = ".3g") -> str:
    """``format``, but with 33,800 for 3.38e+04, as far as the trillions."""
    text = format(value, form)
    if "e+" not in text or abs(value) >= 1e15:
        return text
    return format(float(text), "+,.0f" if form.startswith("+") else ",.0f")


def percent(share: float | None) -> str:
    return "–" if share is None or math.isnan(share) else f"{share:.1%}"


def sampled(drawn: int, total: int, things: str = "rows") -> str:
    """What to say of a picture that shows only a sample. Empty if it shows everything."""
    if drawn >= total:
        return ""
    return f"Drawing {drawn:,} of {total:,} {things}. Scores and counts use them all."


def time_left(seconds: float) -> str:
    """As roughly as it is known."""
    if seconds < 50:
        return f"about {10 * math.ceil(max(seconds, 1) / 10)} seconds left"
    return f"about {counted(max(round(seconds / 60), 1), 'minute')} left"
