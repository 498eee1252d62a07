"""A progress bar in plain text. A widget would be saved as "model not found"."""

from io import StringIO
from threading import RLock
from typing import Any

from IPython.display import DisplayHandle
from tqdm import tqdm

from kmeans_lab.lab.outputs import KEY

NOTE = {KEY: {"kind": "note"}}


class Progress(tqdm):
    """It redraws one output, and leaves that empty when it is done."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.handle = DisplayHandle()
        self.handle.display({"text/plain": ""}, raw=True, metadata=NOTE)
        super().__init__(*arguments, file=StringIO(), leave=False, ascii=False, **options)

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        self.handle.update(
            {"text/plain": str(self) if msg is None else msg}, raw=True, metadata=NOTE
        )


Progress.set_lock(RLock())  # tqdm's own lock starts a process, which outlives ours
