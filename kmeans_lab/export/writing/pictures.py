"""A picture from a notebook or a file, in a form for the screen and a form for paper."""

import re
from base64 import b64decode
from dataclasses import dataclass
from hashlib import sha1
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from lxml import etree
from PIL import Image, ImageOps

from kmeans_lab.export.reading.cells import Piece

FULL_WIDTH, MAX_HEIGHT = (
    720,
    680,
)  # pixels in Jupyter that fill the text's width, and most of a page
MAX_PIXELS = 2400  # along a side: a phone's photograph has more than a page can use
SVG_DPI = 288


@dataclass(frozen=True)
class Picture:
    """The names of its files in the build folder, and its natural size in pixels."""

    screen: str
    paper: str  # PNG or JPEG
    width: float
    height: float
    moves: bool = False

    def shown_width(self, width: str, height: str) -> float:
        """Its width in pixels, given what its author asked for, within the page."""
        asked_width, asked_height = _pixels(width), _pixels(height)
        wanted = asked_width or (asked_height or self.height) * self.width / self.height
        return max(1, min(wanted, FULL_WIDTH, MAX_HEIGHT * self.width / self.height))


def fetch(source: str, piece: Piece) -> bytes:
    """The bytes at an address in this piece, or a ValueError that says why there are none."""
    name = unquote(source)
    if source.startswith("data:"):
        kind, _, data = source.partition(",")
        return b64decode(unquote(data)) if kind.endswith("base64") else unquote_to_bytes(data)
    if source.startswith("attachment:"):
        for kind, data in piece.attachments.get(name.partition(":")[2], {}).items():
            is_text = kind == "image/svg+xml" and "<" in data
            return data.encode() if is_text else b64decode(data)
        raise ValueError("is missing")
    if re.match(r"(\w\w+:)?//", source):
        raise ValueError("is on the web; save it beside the notebook")
    path = (piece.notebook.parent if piece.notebook else Path()) / name.replace("\\", "/")
    if not path.is_file():
        raise ValueError("is missing")
    return path.read_bytes()


def store(data: bytes, build: Path) -> Picture:
    """Save a picture in `build`. Its content decides its type, whatever its name says."""

    def saved(content: bytes, kind: str) -> str:
        name = f"{sha1(content).hexdigest()}.{kind.lower()}"
        (build / name).write_bytes(content)
        return name

    if data.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"<"):
        svg, width, height = _sized_svg(data)
        return Picture(saved(svg, "svg"), saved(_drawn(svg, width, height), "png"), width, height)
    try:
        Image.open(BytesIO(data)).verify()
        image = Image.open(BytesIO(data))
        kind, moves = (
            image.format or "",
            image.format != "MPO" and getattr(image, "is_animated", False),
        )
        if kind == "PNG" and not moves and "exif" not in image.info and len(data) < 2e6:
            name = saved(data, kind)
            return Picture(name, name, *image.size)
        upright = ImageOps.exif_transpose(image)
        size, is_photo = upright.size, kind in ("JPEG", "MPO")
        if upright.mode.startswith("I;16"):
            upright = upright.point(lambda value: value / 256)
        upright = upright.convert("RGB" if is_photo else "RGBA")
        upright.thumbnail((MAX_PIXELS, MAX_PIXELS))
        still, still_kind = BytesIO(), "JPEG" if is_photo else "PNG"
        upright.save(still, still_kind, quality=90, icc_profile=None)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise ValueError("is damaged, or of an unknown type") from error
    paper = saved(still.getvalue(), still_kind)
    return Picture(saved(data, kind) if moves else paper, paper, *size, moves)


def _pixels(length: str) -> float:
    units = {"": 1, "px": 1, "pt": 4 / 3, "in": 96, "cm": 37.8, "mm": 3.78, "em": 14}
    units["%"] = FULL_WIDTH / 100
    match = re.fullmatch(r"\s*(\d+\.?\d*)\s*(\S*)\s*", length)
    return float(match[1]) * units.get(match[2], 0) if match else 0


def _sized_svg(data: bytes) -> tuple[bytes, float, float]:
    """The SVG with a size in pixels, which one of `width="100%"` lacks."""
    try:
        root = etree.fromstring(
            data.lstrip(), etree.XMLParser(resolve_entities=False, huge_tree=True)
        )
        box = [float(n) for n in root.get("viewBox", "0 0 0 0").replace(",", " ").split()]
        shape = box[3] / box[2] if box[2] > 0 and box[3] > 0 else 0
    except (etree.XMLSyntaxError, ValueError, IndexError) as error:
        raise ValueError("is damaged, or of an unknown type") from error
    width = _pixels(root.get("width", "")) or (FULL_WIDTH if shape else 300)
    height = 0 if "%" in root.get("height", "") else _pixels(root.get("height", ""))
    height = height or width * shape or 150
    root.attrib.update({"width": str(width), "height": str(height)})
    return etree.tostring(root), width, height


def _drawn(svg: bytes, width: float, height: float) -> bytes:
    import typst

    points = 0.75 * width * min(1, FULL_WIDTH / max(width, height))
    source = "#set page(width: auto, height: auto, margin: 0pt, fill: none)\n"
    source += f'#image(bytes(sys.inputs.svg), format: "svg", width: {points:f}pt)'
    try:
        png = typst.compile(
            source.encode(), format="png", ppi=SVG_DPI, sys_inputs={"svg": svg.decode()}
        )
    except typst.TypstError as error:
        raise ValueError("is damaged, or of an unknown type") from error
    assert isinstance(png, bytes)
    return png
