import pytest

from tests.oversized import model_file, with_classes
from zsda_core import fit_method, load_dataset
from zsda_core.encoding.encoder import Encoder
from zsda_core.encoding.images import ImageEncoder
from zsda_core.experiments.advice.average import average
from zsda_core.methods.model_files import model_to_bytes
from zsda_core.views.vectors import model_limits


def more_epochs(header, tensors):
    tensors["/state/history/kl"] = tensors["/state/history/kl"].repeat(10_000)


def more_trees(header, tensors):
    tensors["/state/tested"] = tensors["/state/tested"].repeat(10_001, axis=0)


def more_rows(header, tensors):
    tensors["/state/rows"] = tensors["/state/rows"].repeat(100, axis=0)


def with_pretrained_network(header, tensors):
    header["encoder"] = Encoder(images=ImageEncoder("microsoft/resnet-50")).to_json()


def fitted(method, **settings):
    return fit_method(method, load_dataset("turning-moons"), "45", **settings)


def averaged(*models):
    return model_to_bytes(average(models))


def test_a_modest_model_of_any_kind_is_opened():
    members = map(fitted, ("boosting", "coral", "capls"))
    content = averaged(*members, fitted("dann", max_epochs=0))
    assert len(model_limits.open_model(content, is_public=True).models) == 4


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
        (lambda: model_file(more_trees, "boosting", n_trees=1), "10,001 trees"),
        (lambda: model_file(more_rows, "coral"), "training rows"),
        (lambda: averaged(*[fitted("constant")] * 16), "17 models"),
        (
            lambda: averaged(fitted("linear"), fitted("dann", max_epochs=0, n_hidden=300)),
            "300 units",
        ),
        (lambda: model_file(with_pretrained_network, "linear"), "runs none"),
        (lambda: b"not a model", "not a zsda model"),
    ],
)
def test_an_oversized_model_is_refused_before_it_is_built(make, message):
    with pytest.raises(ValueError, match=message):
        model_limits.check(make())
