"""Check the tags of a MATLAB v5 file. SciPy trusts them, and a damaged one crashes Python."""

import math
import struct
import zlib
from io import BytesIO
from mmap import ACCESS_READ, mmap
from typing import IO

from kmeans_lab.datasets.errors import check_size

HEADER_BYTES = 128
ARRAY, COMPRESSED = 14, 15
VALUE_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
CELL, STRUCT, OBJECT, SPARSE, FUNCTION, OPAQUE = 1, 2, 3, 5, 16, 17
# After its flags, an array has a shape, a name and values, except in these classes.
N_PARTS = {CELL: 2, STRUCT: 4, OBJECT: 5, SPARSE: 5, FUNCTION: 2}
DAMAGED = "in the header of a variable"


def checked_v5(stream: IO[bytes]) -> IO[bytes]:
    """The file without compression, safe for SciPy. Damage, or too much content, raises."""
    file = memoryview(mmap(stream.fileno(), 0, access=ACCESS_READ))
    order = "<" if file[HEADER_BYTES - 2 : HEADER_BYTES] == b"IM" else ">"
    arrays, at, unzipped = [], HEADER_BYTES, 0
    while at < len(file):
        kind, size = struct.unpack_from(f"{order}2I", file, at)
        array, at = file[at : at + 8 + size], at + 8 + size
        if kind == COMPRESSED:
            tag = zlib.decompressobj().decompress(array[8:4096], 8)
            check_size(unzipped := unzipped + (size := struct.unpack(f"{order}2I", tag)[1]))
            array = memoryview(zlib.decompressobj().decompress(array[8:], size + 16))
        arrays.append(array[8 : _end_of_array(array, 0, order)])
    if not unzipped:
        return stream
    (plain := BytesIO()).write(file[:HEADER_BYTES])
    for array in arrays:
        plain.writelines([struct.pack(f"{order}2I", ARRAY, len(array)), array])
    return plain


def _end_of_array(content: memoryview, at: int, order: str) -> int:
    """Walk it as SciPy will, by the parts that its class calls for. Octave misstates lengths."""
    kind, size = struct.unpack_from(f"{order}2I", content, at)
    if kind != ARRAY or (size == at == 0):
        raise ValueError(DAMAGED)
    if size == 0:
        return at + 8
    (flags,), at, parts = struct.unpack_from(f"{order}I", content, at + 16), at + 24, []
    array_class, is_complex = flags & 0xFF, bool(flags & 0x800)
    for _ in range(N_PARTS.get(array_class, 3) + is_complex):
        kind, size = struct.unpack_from(f"{order}2I", content, at)
        if kind >> 16:  # a short part is packed into its own tag
            kind, size, start, at = kind & 0xFFFF, kind >> 16, at + 4, at + 8
        else:
            start, at = at + 8, at + 8 + size + -size % 8
        if kind not in VALUE_TYPES or start + size > min(at, len(content)):
            raise ValueError(DAMAGED)
        parts.append(content[start : start + size])
    shape = struct.unpack_from(f"{order}{len(parts[0]) // 4}I", parts[0])
    is_overfull = not shape or math.prod(shape) > len(content)
    if (is_overfull and array_class not in (SPARSE, OPAQUE)) or (
        is_complex and array_class < SPARSE
    ):
        raise ValueError(DAMAGED)
    n_nested = {CELL: math.prod(shape), FUNCTION: 1, OPAQUE: 1}.get(array_class, 0)
    if array_class in (STRUCT, OBJECT):  # its last parts are the length of a name, and the names
        n_nested = math.prod(shape) * (len(parts[-1]) // struct.unpack(f"{order}I", parts[-2])[0])
    for _ in range(n_nested):
        at = _end_of_array(content, at, order)
    return at
