"""pandoc reads the pieces as one page of HTML, and writes Typst or a file for Office."""

import re
import shutil
import subprocess
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from lxml import html

from kmeans_lab.export.reading.cells import Piece

OLDEST = (3, 1, 13)


@cache
def program() -> str:
    """The pandoc that pip installed, or one on the PATH if that cannot start on this computer."""
    package = find_spec("pypandoc")
    folder = Path(package.origin).with_name("files") if package and package.origin else None
    for path in (folder and shutil.which("pandoc", path=folder), shutil.which("pandoc")):
        if path and _version(path) >= OLDEST:
            return path
    raise OSError(
        f"no pandoc {'.'.join(map(str, OLDEST))} or later starts on this computer: install one "
        "from https://pandoc.org/installing.html (on a Mac, `brew install pandoc`) and try again"
    )


def convert(pieces: list[Piece], output: Path, *options: str) -> None:
    """Write prepared pieces to `output`, which is in the build folder, as the filters are.

    Code that is not `shown` is only for the HTML, where it folds.
    """
    blocks = (block for piece in pieces for block in piece.html if block.get("class") != "cell")
    page = "\n".join(html.tostring(block, encoding="unicode") for block in blocks)
    # Without <code> inside, pandoc 3.12 reads a <pre> as a paragraph.
    page = re.sub("<pre[^>]*>", r"\g<0><code>", page).replace("</pre>", "</code></pre>")
    # Not through pypandoc, which changes this process's folder and buries the message.
    command = [
        program(),
        "--from=html-auto_identifiers",
        "--data-dir=.",
        f"--output={output.name}",
        *options,
    ]
    result = subprocess.run(command, cwd=output.parent, input=page.encode(), capture_output=True)
    if result.returncode:
        cause = " ".join(result.stderr.decode(errors="replace").split())
        raise ValueError(f"pandoc could not write {output.name}: {cause}")


def _version(path: str) -> tuple[int, ...]:
    try:
        banner = subprocess.run([path, "--version"], capture_output=True, check=True).stdout
        return tuple(map(int, banner.split()[1].split(b".")[:3]))
    except (OSError, subprocess.CalledProcessError, IndexError, ValueError):
        return ()
