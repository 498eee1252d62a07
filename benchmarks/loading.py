"""`kmeans_lab.load` beside the bare library call, on MNIST saved in each format."""

import gzip
import struct
import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from scipy.io import loadmat, savemat

from benchmarks.timing import duration, print_header, print_row, race
from kmeans_lab import load, load_mnist


def save_idx(path: Path, images: np.ndarray, opener: Callable = open) -> None:
    with opener(path, "wb") as file:
        file.write(struct.pack(">4I", 0x803, *images.shape))
        file.write(images.data)


def save_v5(path: Path, images: np.ndarray, dtype: type, zipped: bool = False) -> None:
    savemat(path, {"images": images.transpose(1, 2, 0).astype(dtype)}, do_compression=zipped)


def save_struct(path: Path, images: np.ndarray) -> None:
    fields = {"images": images.transpose(1, 2, 0), "source": "MNIST"}
    savemat(path, {"train": fields}, do_compression=True)


def save_v73(path: Path, images: np.ndarray) -> None:
    import h5py

    with h5py.File(path, "w") as file:
        file.create_dataset(
            "images", data=images.swapaxes(1, 2), chunks=(80, 28, 28), compression="gzip"
        )


def read_v73(path: Path) -> np.ndarray:
    import h5py

    with h5py.File(path) as file:
        return file["images"][()]


def save_csv(path: Path, images: np.ndarray) -> None:
    header = ",".join(f"pixel{i}" for i in range(784))
    np.savetxt(path, images.reshape(-1, 784), "%d", ",", header=header, comments="")


def save_sheet(path: Path, images: np.ndarray) -> None:
    pd.DataFrame(images.reshape(-1, 784)).add_prefix("pixel").to_excel(path, index=False)


def save_pictures(path: Path, images: np.ndarray) -> None:
    path.mkdir()
    for number, image in enumerate(images):
        Image.fromarray(image).save(path / f"{number}.png")


def read_pictures(path: Path) -> np.ndarray:
    return np.array([np.asarray(Image.open(file)) for file in path.iterdir()])


FEWER = {"Excel": 200, "PNG folder": 1000}  # images, for the formats that nobody fills with 60,000
FORMATS: dict[str, tuple[str, Callable, Callable]] = {
    "IDX": ("idx", save_idx, partial(np.fromfile, dtype=np.uint8, offset=16)),
    "IDX, zipped": (
        "idx.gz",
        partial(save_idx, opener=partial(gzip.open, compresslevel=1)),
        lambda path: np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=16),
    ),
    ".npy": ("a.npy", np.save, np.load),
    ".npy, doubles": ("a.npy", lambda path, images: np.save(path, images.astype(float)), np.load),
    ".npz, zipped": ("a.npz", np.savez_compressed, lambda path: np.load(path)["arr_0"]),
    "MATLAB v5, bytes": ("a.mat", partial(save_v5, dtype=np.uint8), loadmat),
    "MATLAB v5, doubles": ("a.mat", partial(save_v5, dtype=np.float64), loadmat),
    "MATLAB v7, zipped": ("a.mat", partial(save_v5, dtype=np.uint8, zipped=True), loadmat),
    "MATLAB v7, zipped struct": ("a.mat", save_struct, loadmat),
    "MATLAB v7.3": ("a.mat", save_v73, read_v73),
    "CSV": ("a.csv", save_csv, pd.read_csv),
    "Excel": ("a.xlsx", save_sheet, pd.read_excel),
    "PNG folder": ("pictures", save_pictures, read_pictures),
}


def main(short: bool) -> None:
    images = load_mnist().images[: 6_000 if short else 60_000]
    with tempfile.TemporaryDirectory() as folder:
        print_header(f"{len(images):,} images", "load", "Library alone", "Ratio")
        for name, (file_name, save, read) in FORMATS.items():
            if "7.3" in name and not find_spec("h5py"):
                continue
            save(path := Path(folder, file_name), saved := images[: FEWER.get(name)])
            assert np.array_equal(load(path).images, saved), name
            times = race({"ours": partial(load, path), "bare": partial(read, path)})
            ratio = times["ours"] / times["bare"]
            print_row([name, duration(times["ours"]), duration(times["bare"]), f"{ratio:.2f}"])

        many = np.tile(images, (10, 1, 1))
        print_header(f"{len(many):,} images, mapped", "load", "Memory allocated")
        for name in "IDX", ".npy":
            file_name, save, _ = FORMATS[name]
            save(path := Path(folder, file_name), many)
            seconds = race({"ours": partial(load, path, mmap=True)})["ours"]
            tracemalloc.start()
            load(path, mmap=True)
            print_row(
                [name, duration(seconds), f"{tracemalloc.get_traced_memory()[1] / 1e3:.0f} kB"]
            )
            tracemalloc.stop()
