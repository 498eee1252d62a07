"""A folder of pictures, with its subfolders as classes. Pillow reads and resizes them."""

import re
import warnings
from pathlib import Path
from statistics import median_low

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from kmeans_lab.datasets import errors
from kmeans_lab.datasets.dataset import Dataset
from kmeans_lab.datasets.errors import BadFile, Question, naming, parsing
from kmeans_lab.datasets.keywords import Keywords
from kmeans_lab.datasets.values import compact
from kmeans_lab.locale import _

FORMATS = ["PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM"]
PICTURE_NAME = re.compile(r"(?i).*\.(png|jpe?g|bmp|gif|tiff?|webp|p[bgp]m|hei[cf]|avif)")
SYSTEM_NAME = re.compile(r"(?i)\..*|__macosx|@eadir|thumbs\.db|desktop\.ini")
MAX_PIXELS = 80_000_000

type Shape = tuple[int, int]


def read_folder(folder: Path, said: Keywords) -> Dataset:
    """The pictures in the order of their names, at the size that most of them have."""
    files = sorted(_files(folder), key=lambda f: (re.sub(r"\d+", _padded, f.as_posix()), f))
    found = {file.relative_to(folder): header for file in files if (header := _header(file))}
    if not found:
        raise BadFile(f"it holds no pictures ({', '.join(FORMATS)})")
    y = None if said.label_column is False else _classes([*found])
    shapes, modes = zip(*found.values(), strict=True)
    height, width = said.image_shape or map(median_low, zip(*shapes, strict=True))
    shape = fitted((height, width), said.max_side)
    dtype = np.dtype("f4" if any(mode[0] in "IF" for mode in modes) else "u1")
    if len(found) * shape[0] * shape[1] * dtype.itemsize > errors.MAX_BYTES:
        doubt = f"its pictures unpack past the limit of {errors.MAX_BYTES:,} bytes"
        raise Question(doubt, {"to reduce them": {"max_side": min(64, max(shape) // 2)}})
    X = np.empty((len(found), shape[0] * shape[1]), dtype)
    for row, file in zip(X, found, strict=True):
        row[:] = resized(_grey(folder / file, shape), shape).ravel()
    notes = {
        _("labels from the subfolders"): y is not None,
        _("made grey"): not set(modes) <= {"1", "L", "I", "I;16", "F"},
        _("brought to one size"): set(shapes) != {(height, width)},
        _("other files passed over: {n:,}").format(n=len(files) - len(X)): len(files) > len(X),
    }
    return Dataset(
        compact(X),
        y,
        shape,
        folder.resolve().name,
        ids=(("file", np.array([file.as_posix() for file in found])),),
        reduced_from=None if shape == (height, width) else (height, width),
        from_pictures=True,
        notes=tuple(note for note, applies in notes.items() if applies),
    )


def fitted(shape: Shape, max_side: int | None) -> Shape:
    """The same proportions, with no side longer than `max_side`."""
    scale = min(1, max_side / max(shape)) if max_side else 1
    return max(1, round(scale * shape[0])), max(1, round(scale * shape[1]))


def resized(image: np.ndarray, shape: Shape) -> np.ndarray:
    """Each new pixel is the mean of those that it covers."""
    if image.shape == shape:
        return image
    picture = Image.fromarray(image if image.dtype == np.uint8 else image.astype("f4"))
    return np.asarray(picture.resize(shape[::-1], Image.Resampling.BOX))


def _files(folder: Path, depth: int = 8) -> list[Path]:
    paths = [path for path in folder.iterdir() if not SYSTEM_NAME.fullmatch(path.name)]
    below = [file for path in paths if depth and path.is_dir() for file in _files(path, depth - 1)]
    return below + [path for path in paths if path.is_file()]


def _padded(digits: re.Match[str]) -> str:
    return digits[0].zfill(20)  # so that 2.png comes before 10.png


def _header(file: Path) -> tuple[Shape, str] | None:
    """A picture's upright shape and its mode, without its pixels. None for any other file."""
    with naming(file), parsing(), warnings.catch_warnings(action="ignore"):
        try:
            with Image.open(file, formats=FORMATS) as picture:
                errors.check_size(picture.width * picture.height, MAX_PIXELS, "pixels")
                exif = Image.Image.getexif(picture)  # a PNG's own method would unpack it
                lies = exif.get(ExifTags.Base.Orientation, 1) > 4 and picture.format != "TIFF"
                return picture.size if lies else picture.size[::-1], picture.mode
        except Image.DecompressionBombError:
            raise BadFile(f"it unpacks past the limit of {MAX_PIXELS:,} pixels") from None
        except UnidentifiedImageError:
            if PICTURE_NAME.fullmatch(file.name):
                raise BadFile(f"it is damaged, or none of {', '.join(FORMATS)}") from None
            return None


def _classes(files: list[Path]) -> np.ndarray | None:
    if all(len(file.parts) == 1 for file in files):
        return None
    if odd := [file for file in files if len(file.parts) != 2]:
        doubt = f"{odd[0]} is not directly in a subfolder. Give the folder of the classes' folders"
        raise Question(doubt, {"to read every picture, with no labels": {"label_column": False}})
    names = np.array([file.parts[0] for file in files])
    return names.astype(int) if all(re.fullmatch(r"0|[1-9][0-9]{0,8}", n) for n in names) else names


def _grey(file: Path, shape: Shape) -> np.ndarray:
    with naming(file), parsing(), Image.open(file, formats=FORMATS) as stored:
        stored.draft("L", (2 * max(shape),) * 2)  # a large JPEG is unpacked at a fraction
        picture = ImageOps.exif_transpose(stored)
        if picture.mode[0] in "IF":  # 16 bits go onto the scale of the others
            return np.asarray(picture, "f4") / (1 if picture.mode == "F" else 257)
        if picture.mode.endswith("A") or "transparency" in picture.info:
            paper = Image.new("RGBA", picture.size, "white")
            picture = Image.alpha_composite(paper, picture.convert("RGBA"))
        return np.asarray(picture.convert("L"))
