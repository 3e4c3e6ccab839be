"""Named arrays out of .npz and .mat files, with their sizes checked before they are read."""

import math
import struct
import zipfile
import zlib
from collections.abc import Collection
from typing import IO, Any

import numpy as np

from zsda_core.datasets.limits import Limits
from zsda_core.datasets.notes import ReadError
from zsda_core.readers.inputs import InputFile, reading, unpacked_size

_MOST_VECTORS = 5  # for each row: a label, a domain, a group, an id and a lone feature
_MAT_HEADER_BYTES = 128
_MAT_COMPRESSED = 15
_BLOCK_BYTES = 2048  # deflate shrinks by about 1,000 to 1 at most, so a block stays under 3 MB


class _Budget:
    """Counts one file's cells against the limit."""

    def __init__(self, file: InputFile, limits: Limits) -> None:
        self.name, self.limits = str(file.path), limits
        self.cells = self.entries = 0

    def take(self, shape: tuple[int, ...]) -> None:
        """Vectors, which hold labels, domains and ids, are counted apart from the features."""
        size = math.prod(shape)
        if size == max(shape, default=1):
            self.entries += size
            self.limits.check("cells", self.entries // _MOST_VECTORS, self.name)
        else:
            self.cells += size
            self.limits.check("cells", self.cells, self.name)


def read_container(file: InputFile, wanted: Collection[str], limits: Limits) -> dict[str, Any]:
    """Every key of the file, with its array if its lower case is ``wanted``, and else None.

    A MATLAB cell array comes back as an array of objects.
    """
    budget = _Budget(file, limits)
    with reading(file.path, f"a {file.suffix} file"), file.open() as stream:
        if file.suffix == ".npz":
            return _read_npz(stream, wanted, budget)
        from scipy.io.matlab import matfile_version

        major = matfile_version(stream)[0]
        if major == 1:
            _check_inflated_size(stream, budget)
        stream.seek(0)
        return (_read_hdf5 if major == 2 else _read_mat)(stream, wanted, budget)


def read_single_array(file: InputFile, limits: Limits) -> np.ndarray:
    """An .npy file."""
    with reading(file.path, "an .npy file"), file.open() as stream:
        return _read_npy(stream, "The array", _Budget(file, limits))


def _read_npz(stream: IO[bytes], wanted: Collection[str], budget: _Budget) -> dict[str, Any]:
    arrays: dict[str, Any] = {}
    with zipfile.ZipFile(stream) as archive:
        budget.limits.check("unpacked_bytes", unpacked_size(archive), budget.name)
        if {"format.npy", "shape.npy", "data.npy"} <= set(archive.namelist()):
            return {"X": _read_sparse(stream, archive, budget)}
        for member in archive.namelist():
            key = member.removesuffix(".npy")
            arrays[key] = None
            if key.lower() in wanted:
                with archive.open(member) as content:
                    arrays[key] = _read_npy(content, key, budget)
    return arrays


def _read_sparse(stream: IO[bytes], archive: zipfile.ZipFile, budget: _Budget) -> np.ndarray:
    """What ``scipy.sparse.save_npz`` wrote."""
    from scipy import sparse

    with archive.open("shape.npy") as content:
        budget.take(tuple(_read_npy(content, "shape", budget).tolist()))
    stream.seek(0)
    matrix = sparse.load_npz(stream)
    if matrix.format in ("csr", "csc", "bsr"):
        matrix.check_format(full_check=True)
    return np.asarray(matrix.toarray())


def _read_npy(content: IO[bytes], key: str, budget: _Budget) -> np.ndarray:
    npy = np.lib.format
    first_version = npy.read_magic(content) == (1, 0)
    header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
    shape, _, dtype = header(content)
    if dtype.hasobject:
        raise ReadError(
            f"{key} in {budget.name} holds pickled Python objects, which are never loaded. Save "
            "it as numbers, or as text with .astype(str)."
        )
    budget.take(shape)
    budget.limits.check("unpacked_bytes", math.prod(shape) * dtype.itemsize, budget.name)
    content.seek(0)
    return npy.read_array(content, allow_pickle=False)


def _check_inflated_size(stream: IO[bytes], budget: _Budget) -> None:
    """Measure the compressed variables, since a cell array does not declare what it holds."""
    stream.seek(_MAT_HEADER_BYTES - 2)
    tag = struct.Struct("<II" if stream.read(2) == b"IM" else ">II")
    size = 0
    while head := stream.read(tag.size):
        kind, length = tag.unpack(head)
        end = stream.tell() + length
        inflater = zlib.decompressobj()
        while kind == _MAT_COMPRESSED and (
            block := stream.read(min(_BLOCK_BYTES, end - stream.tell()))
        ):
            size += len(inflater.decompress(block))
            budget.limits.check("unpacked_bytes", size, budget.name)
        stream.seek(end)


def _read_mat(stream: IO[bytes], wanted: Collection[str], budget: _Budget) -> dict[str, Any]:
    from scipy import io, sparse

    shapes = {key: shape for key, shape, _ in io.whosmat(stream)}
    keys = [key for key in shapes if key.lower() in wanted]
    for key in keys:
        budget.take(shapes[key])
    found = io.loadmat(stream, variable_names=keys)

    def dense(value: Any) -> Any:
        if sparse.issparse(value):
            value.check_format(full_check=True)
            return value.toarray()
        if value.dtype == object:
            for index, cell in np.ndenumerate(value):
                budget.take(cell.shape)
                value[index] = dense(cell)
        return value

    return {key: dense(found[key]) if key in keys else None for key in shapes}


def _read_hdf5(stream: IO[bytes], wanted: Collection[str], budget: _Budget) -> dict[str, Any]:
    """MATLAB's v7.3. HDF5 can point into other files, which is refused in each of its forms."""
    import h5py

    def plain(node: Any, key: str, in_cell: bool = False) -> np.ndarray:
        if not isinstance(node, h5py.Dataset) or node.external or node.is_virtual:
            raise ReadError(f"{key} in {budget.name} is not a full array stored in the file.")
        budget.take(node.shape)
        budget.take(node.chunks if node.chunks and math.prod(node.chunks) > node.size else (0,))
        budget.limits.check("unpacked_bytes", node.nbytes, budget.name)
        values = node[()].T
        if h5py.check_ref_dtype(node.dtype) and not in_cell:
            for index, reference in np.ndenumerate(values):
                values[index] = plain(root[reference], key, in_cell=True)
        elif node.attrs.get("MATLAB_class") == b"char":
            return np.array(["".join(map(chr, row)) for row in values])
        return values

    with h5py.File(stream, "r") as root:
        keys = [key for key in root if isinstance(root.get(key, getlink=True), h5py.HardLink)]
        return {key: plain(root[key], key) if key.lower() in wanted else None for key in keys}
