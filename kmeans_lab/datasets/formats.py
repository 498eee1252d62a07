"""Open a file by what it holds, whatever its name says, and hand it to the right parser."""

import gzip
import math
import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZipFile

import numpy as np

from kmeans_lab.datasets import matlab
from kmeans_lab.datasets.errors import BadFile, NoSuchSplit, check_size, parsing
from kmeans_lab.datasets.keywords import Keywords
from kmeans_lab.datasets.table import Table

GZIP, ZIP, NPY = b"\x1f\x8b", b"PK\x03\x04", b"\x93NUMPY"
IDX_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
UNREADABLE = {
    (b"<!doctype", b"<html"): "it is a web page. Download it again",
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): "it is pickled, and could run code",
    (b"\xd0\xcf\x11\xe0",): "it is an old or locked Excel file. Save it as .xlsx, with no password",
    (b"\x89png", b"\xff\xd8\xff"): "it is one picture. Give the folder that holds your pictures",
    (b"# created by octave",): "it is in Octave's own format. Save it with `save -v7`",
    (b"matlab 5.0", b"matlab 7.3", b"\0\0"): "it is cut short, or older than MATLAB v5",
}


def read(path: Path, said: Keywords) -> tuple[dict[str, np.ndarray] | Table, bool]:
    """A file's arrays by name, or its table. And whether MATLAB wrote it."""
    with ExitStack() as stack:
        stream: IO[bytes] = stack.enter_context(path.open("rb"))
        mapped = path if said.mmap and not _head(stream).startswith((GZIP, ZIP)) else None
        if _head(stream).startswith(GZIP):
            stream = _unpacked(gzip.GzipFile(fileobj=stream), stack.enter_context(TemporaryFile()))
        if _head(stream).startswith(ZIP):
            with parsing():
                archive = ZipFile(stream)
            check_size(size := sum(member.file_size for member in archive.infolist()))
            names = [n for n in archive.namelist() if n[-1:] != "/" and Path(n).name[:1] != "."]
            if "xl/workbook.xml" in names and said.split == "test":
                raise NoSuchSplit("it has no test split")
            if "xl/workbook.xml" in names:
                from kmeans_lab.datasets.workbook import read_workbook

                return read_workbook(stream, size, said), False
            if len(names) > 1 and not all(name.endswith(".npy") for name in names):
                raise BadFile(f"it holds {', '.join(names[:4])}... Unpack it, or save it as .xlsx")
            with parsing():
                if all(name.endswith(".npy") for name in names):
                    return {name[:-4]: np.load(archive.open(name)) for name in names}, False
                stream = _unpacked(archive.open(names[0]), stack.enter_context(TemporaryFile()))
        return _parse(stream, mapped, said, ".mat" in path.suffixes)


def _parse(
    stream: IO[bytes], mapped: Path | None, said: Keywords, is_named_mat: bool
) -> tuple[dict[str, np.ndarray] | Table, bool]:
    head, size = _head(stream), os.fstat(stream.fileno()).st_size
    if len(head) > 3 and head[:2] == b"\0\0" and head[2] in IDX_TYPES and head[3]:
        return {"": _read_idx(stream, size, mapped)}, False
    if head.startswith(NPY):
        with parsing():
            return {"": np.load(mapped, "c") if mapped else np.load(stream)}, False
    check_size(size)
    if matlab.is_v5(head):
        return matlab.read_v5(stream), True
    if matlab.is_hdf5(head):
        from_matlab = is_named_mat or head.startswith(b"MATLAB")
        return matlab.read_hdf5(stream, from_matlab), from_matlab
    for starts, reason in UNREADABLE.items():
        if head.lstrip().lower().startswith(starts):
            raise BadFile(reason)
    if said.split == "test":
        raise NoSuchSplit("it has no test split")
    from kmeans_lab.datasets.sheet import decoded, read_sheet  # only a sheet waits for pandas

    return read_sheet(decoded(stream.read(), said), said), False


def _head(stream: IO[bytes]) -> bytes:
    head = stream.read(520)
    stream.seek(0)
    return head


def _unpacked(packed: Any, plain: IO[bytes]) -> IO[bytes]:
    """It goes to disk first, since only unpacking tells its size."""
    with parsing():
        while chunk := packed.read(2**20):
            check_size(plain.tell() + plain.write(chunk))
    plain.seek(0)
    return plain


def _read_idx(stream: IO[bytes], size: int, mapped: Path | None) -> np.ndarray:
    """MNIST's format: two zero bytes, a type, a count of axes, their lengths, the values."""
    kind, n_axes = stream.read(4)[2:]
    dtype, start = np.dtype(IDX_TYPES[kind]), 4 + 4 * n_axes
    shape = tuple(int.from_bytes(stream.read(4)) for _ in range(n_axes))
    promised = start + math.prod(shape) * dtype.itemsize
    if size != promised or 0 in shape or n_axes > 4:
        raise BadFile(
            f"it is cut short or damaged: its header promises {promised:,} bytes in the shape "
            f"{shape}, and it holds {size:,}"
        )
    if mapped:
        return np.memmap(mapped, dtype, "c", start, shape)
    return np.fromfile(stream, dtype).reshape(shape)
