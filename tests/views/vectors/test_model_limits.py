import pytest

from tests.oversized import model_file, with_classes
from zsda_core.views.vectors import model_limits


def more_epochs(header, tensors):
    tensors["/state/history/kl"] = tensors["/state/history/kl"].repeat(10_000)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: with_classes(["0", "1" * 30_000]), "30,000 characters in one name"),
        (lambda: with_classes([*map(str, range(25_000))]), "25,000 classes"),
        (lambda: with_classes(["x" * 5_000_000]), "bytes of names and settings"),
        (lambda: model_file(max_epochs=0, n_hidden=1000), "1,000 units"),
        (lambda: model_file(max_epochs=0, n_latent=500), "500 numbers"),
        (lambda: model_file(max_epochs=0, encoder_layers=20), "21 layers"),
        (lambda: model_file(more_epochs, max_epochs=0), "9,999 epochs"),
        (lambda: model_file(lambda header, _: header.pop("state"), max_epochs=0), "damaged"),
        (lambda: model_file(method="slpp"), "no domain vectors"),
        (lambda: b"not a model", "not a zsda model"),
    ],
)
def test_an_oversized_model_is_refused_before_it_is_built(make, message):
    with pytest.raises(ValueError, match=message):
        model_limits.check(make())
