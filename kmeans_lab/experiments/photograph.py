"""A photograph as points in three dimensions, and what a palette of k colours does to it."""

import warnings
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from kmeans_core import Run

__all__ = ["compression", "load_photograph"]

SIDE = 400  # pixels along the longer side, at most
CREDIT = "© danielbuechele, CC BY 2.0"  # as in the README beside scikit-learn's copy


class Photograph(NamedTuple):
    X: np.ndarray  # (m, 3) the red, green and blue of each pixel, from 0 to 255
    shape: tuple[int, int]  # height and width
    credit: str = ""


def load_photograph(path: str | Path | None = None) -> Photograph:
    """A picture, upright, on white, and shrunk to `SIDE`. By default, one of scikit-learn's."""
    if path is None:
        shipped = files("sklearn") / "datasets" / "images" / "china.jpg"
        return load_photograph(str(shipped))._replace(credit=CREDIT)
    with Path(path).expanduser().open("rb") as file:
        try:
            with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
                picture = _small_and_opaque(Image.open(file))
        except Image.UnidentifiedImageError:
            raise ValueError(f"{path} is not a picture we can read. Save it as a JPEG.") from None
        except (OSError, SyntaxError, Image.DecompressionBombError) as error:
            raise ValueError(f"{path} cannot be read: {error}") from None
    return Photograph(np.asarray(picture).reshape(-1, 3), (picture.height, picture.width))


def _small_and_opaque(picture: Image.Image) -> Image.Image:
    picture.draft(None, (2 * SIDE, 2 * SIDE))  # a large JPEG is decoded at a part of its size
    picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith("I"):  # 16-bit grey, which Pillow would clip to 255
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    paper = Image.new("RGBA", picture.size, "white")
    picture = Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB")
    is_drawing = picture.getcolors(64)  # smoothing would add colours to its few
    picture.thumbnail((SIDE, SIDE), Image.Resampling["NEAREST" if is_drawing else "LANCZOS"])
    return picture


def palette(run: Run) -> np.ndarray:
    """The centres as colours that 24 bits can hold."""
    return run.centers.round().astype(np.uint8)


def compression(X: np.ndarray, run: Run) -> dict[str, float]:
    """The `bits` a pixel, with the palette, and the root mean square `error` of a channel."""
    k = len(run.centers)
    errors = palette(run)[run.labels] - X.astype(np.float64)
    bits = (k - 1).bit_length() + 24 * k / len(X)
    return {"k": k, "bits": bits, "error": float(np.sqrt(np.mean(errors**2)))}
