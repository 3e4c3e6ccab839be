from zsda_core.words import in_digits


def test_large_numbers_keep_their_rounding_and_their_sign():
    assert in_digits(74_786.2, ".4g") == "74,790"
    assert [in_digits(move, "+.3g") for move in (1234, -1234, 1.5)] == ["+1,230", "-1,230", "+1.5"]
