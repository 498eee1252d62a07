"""What a user may tell `load` about a file. None means "not said"."""

from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any, Literal, Self, get_args, get_origin

Column = str | int  # not a `type` statement, since `_is_a` looks inside it


@dataclass(frozen=True)
class Keywords:
    label_column: Column | list[Column] | Literal[False] | None = None
    ignore_columns: list[Column] | None = None
    keep_columns: list[Column] | None = None
    drop_incomplete: bool | None = None
    header: bool | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    sheet: str | None = None
    array: str | None = None
    label_array: str | Literal[False] | None = None
    split: Literal["train", "test"] | None = None
    image_shape: list[int] | Literal[False] | None = None
    image_axis: int | None = None
    by_columns: bool | None = None
    max_side: int | None = None
    mmap: bool | None = None

    @classmethod
    def checked(cls, keywords: dict[str, Any]) -> Self:
        types = {field.name: field.type for field in fields(cls)}
        for name, value in keywords.items():
            if name not in types:
                raise TypeError(f"load has no keyword {name!r}; it has {', '.join(types)}")
            if not _is_a(value, types[name]):
                wanted = str(types[name]).replace("typing.", "")
                raise ValueError(f"{name} must be {wanted}, not {value!r}")
        lists: dict[str, Any] = {k: [*v] for k, v in keywords.items() if isinstance(v, tuple)}
        said = cls(**keywords | lists)
        if said.image_shape and (len(said.image_shape) != 2 or min(said.image_shape) < 1):
            raise ValueError(f"image_shape must be [height, width], not {said.image_shape}")
        if said.max_side is not None and said.max_side < 1:
            raise ValueError(f"max_side must be at least 1, not {said.max_side}")
        return said


def _is_a(value: Any, kind: Any) -> bool:
    if get_origin(kind) is Literal:
        return any(type(value) is type(each) and value == each for each in get_args(kind))
    if get_origin(kind) is list:
        return isinstance(value, list | tuple) and all(_is_a(v, *get_args(kind)) for v in value)
    if kind is int:
        return isinstance(value, Integral) and not isinstance(value, bool)
    either = get_args(kind)
    return any(_is_a(value, each) for each in either) if either else isinstance(value, kind)
