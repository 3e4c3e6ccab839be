"""Small files that stand for a great deal of memory or work, for the tests and the benchmark."""

import io
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import safetensors.numpy

from zsda_core import DomainDataset, load_dataset
from zsda_core.experiments.run import fit_method
from zsda_core.methods.model_files import header_length, model_to_bytes


def dataset(rows, features=10, classes=2, domains=2, name_length=1):
    """Each domain has every class, as far as its rows go."""
    rng = np.random.default_rng(0)
    label, domain = np.arange(rows) % classes, np.arange(rows) * domains // rows
    X = rng.normal(size=(classes, features))[label] + rng.normal(size=(rows, features))
    names = [
        np.char.ljust(np.char.add(kind, codes.astype(str)), name_length, "x")
        for kind, codes in (("c", label), ("d", domain))
    ]
    return DomainDataset(X.round(1), *names)


def parquet(columns, **options):
    content = io.BytesIO()
    pq.write_table(pa.table(columns), content, compression="zstd", **options)
    return content.getvalue()


def as_parquet(data):
    frame = pd.DataFrame(data.X).add_prefix("f")
    return parquet(frame.assign(label=data.y, domain=data.domain))


def repeated_notes(rows, length, kind=None, in_lists=False):
    """A Parquet file with two long notes that take turns. It stores each of them once."""
    texts = pa.array(["a" * length, "b" * length], kind)
    notes = pa.DictionaryArray.from_arrays(np.arange(rows, dtype=np.int32) % 2, texts)
    if in_lists:
        notes = pa.ListArray.from_arrays(np.arange(rows + 1), notes)
    columns = {"p": np.arange(rows) % 3, "label": np.arange(rows) % 2, "notes": notes}
    return parquet(columns, store_schema=False)


def model_file(change=None, method="latent", **settings):
    """A model of the turning moons. ``change(header, tensors)`` may alter what it stores."""
    model = fit_method(method, load_dataset("turning-moons"), "45", **settings)
    content = model_to_bytes(model)
    header = json.loads(json.loads(content[8 : 8 + header_length(content)])["__metadata__"]["zsda"])
    tensors = safetensors.numpy.load(content)
    if change:
        change(header, tensors)
    return safetensors.numpy.save(tensors, {"zsda": json.dumps(header)})


def with_classes(names):
    def change(header, tensors):
        header["shared"]["classes_"] = {"$text": names, "object": False}

    return model_file(change, max_epochs=0)
