"""The state of something that a notebook read, as a short text that changes whenever it does."""

import os
import stat
from hashlib import sha256
from pathlib import Path

_stat = os.stat  # as it is before `watch` wraps it


def state(kind: str, name: str) -> str:
    try:
        return {"file": _file, "listing": _listing, "variable": _variable}[kind](name)
    except (OSError, ValueError, KeyError):
        return "missing"


def digest(content: str | bytes) -> str:
    data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
    return sha256(data).hexdigest()[:32]


def _file(path: str) -> str:
    facts = _stat(path)
    if not stat.S_ISREG(facts.st_mode):
        return "present"
    # A copy or an archive can bring an old modification time with it, but not the last two.
    return f"{facts.st_size} {facts.st_mtime_ns} {facts.st_ctime_ns} {facts.st_ino}"


def _listing(folder: str) -> str:
    names = {path.name for path in Path(folder).iterdir()} - {"__pycache__"}
    return digest("/".join(sorted(names)))


def _variable(name: str) -> str:
    return digest(os.environ[name])  # It may be a password.
