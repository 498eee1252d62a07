"""The `kmeans-lab` command."""

import argparse
import io
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from kmeans_lab import locale
from kmeans_lab.export import FILE_NAMES
from kmeans_lab.lab.options import SETTINGS_FILE, Options, find_working_copy, read_settings

EXAMPLES = f"""\
examples:
  kmeans-lab init my-lab          make a working copy; then start the rest inside it
  kmeans-lab report --quick       a first look at the report, at small sizes
  kmeans-lab report --author "Ada Lovelace" --student-id 1815 --format pdf,docx
  kmeans-lab report 0 1 5 11      only these notebooks
  kmeans-lab report hand_in --lang zh --format docx   the course's short report, in Chinese
  kmeans-lab report --images train_images.mat --labels train_labels.mat

The cover's other fields are in the working copy's {SETTINGS_FILE}.
`kmeans-lab COMMAND --help` lists a command's options."""


class OneLineParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"kmeans-lab: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A cp1252 console cannot print every path.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    parser = build_parser()
    arguments = parser.parse_args(argv)
    if "command" not in arguments:
        parser.print_help()
        return 0
    try:
        arguments.command(arguments)
    except (ValueError, OSError) as error:
        print("kmeans-lab:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("kmeans-lab: interrupted", file=sys.stderr)
        return 130
    return 0


def build_parser() -> argparse.ArgumentParser:
    parser = OneLineParser(
        prog="kmeans-lab",
        description="A lab report on k-means clustering, computed from Jupyter notebooks.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def add_command(command: Callable[..., None], about: str) -> argparse.ArgumentParser:
        command_parser = commands.add_parser(command.__name__, help=about, description=about)
        command_parser.set_defaults(command=command)
        return command_parser

    about = "write the report, running only what has changed; the notebooks are left as they are"
    report_parser = add_command(report, about)
    add_run_options(report_parser)
    add = report_parser.add_argument
    add("--out", type=Path, default="report", metavar="DIR", help="where to write (report)")
    add(
        "--format",
        type=formats,
        default="html,pdf",
        metavar="LIST",
        help=f"any of {','.join(FILE_NAMES)} (html,pdf)",
    )
    add("--author", metavar="NAME", help="the name on the cover")
    add("--student-id", metavar="ID", help="the student number on the cover")
    add("--code", action="store_true", help="show the code, and add the core as an appendix")
    add("--exercises", action="store_true", help="include the exercises and your answers")
    add = report_parser.add_mutually_exclusive_group().add_argument
    add("--fresh", action="store_true", help="run every notebook, even those that have not changed")
    add("--no-execute", action="store_true", help="run nothing: export the saved outputs")

    about = "make a working copy of the notebooks, to edit and run"
    init_parser = add_command(init, about)
    init_parser.add_argument("folder", type=Path, metavar="DIR", help="where to put it")
    init_parser.add_argument("--lang", choices=locale.LANGUAGES, default="en", help="its language")
    add = init_parser.add_mutually_exclusive_group().add_argument
    add("--solutions", action="store_true", help="add the exercises' solutions")
    add("--blank", action="store_true", help="with no outputs and no answers, to hand out")

    about = "run the working copy's notebooks, and save the new outputs in them"
    run_parser = add_command(run, about)
    add_run_options(run_parser)
    run_parser.add_argument(
        "--figures", type=Path, default="figures", metavar="DIR", help="where figures go (figures)"
    )

    about = "renew a working copy that an earlier version made, and keep your own cells"
    add_command(upgrade, about)
    return parser


def add_run_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "notebooks",
        nargs="*",
        metavar="NOTEBOOK",
        help="a number, name or path (all those of the working copy that you are in; "
        "a report started elsewhere uses the installed ones)",
    )
    add("--quick", action="store_true", help="run every section at small sizes")
    add("--seed", type=seed, metavar="N", help="one seed for every notebook")
    add("--lang", choices=locale.LANGUAGES, help="the language of the text, figures and tables")
    add("--images", type=Path, metavar="PATH", help="1,000 or more images, in place of MNIST")
    add("--labels", type=Path, metavar="FILE", help="their labels, if in a file of their own")


def formats(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(name.strip().lower() for name in text.split(",")))
    for name in names:
        if name not in FILE_NAMES:
            raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(FILE_NAMES)}")
    return names


def seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 up")
    return int(text)


def run_options(arguments: argparse.Namespace, folder: Path | None) -> Options:
    """The settings file's options, overruled by the command line's."""
    given = {name: getattr(arguments, name) for name in ("quick", "seed", "lang")}
    options = replace(Options.of(folder), **{k: v for k, v in given.items() if v is not None})
    if arguments.images:  # The labels in the settings file belong to other images.
        options = replace(options, images=arguments.images.absolute(), labels=None)
    if arguments.labels:
        if options.images is None:
            raise ValueError("--labels needs --images, the file of the images that they label")
        options = replace(options, labels=arguments.labels.absolute())
    locale.use(options.lang)
    return options


def current_copy() -> Path:
    folder = find_working_copy(Path.cwd())
    if folder is None:
        raise ValueError("this folder is not a working copy: make one with `kmeans-lab init DIR`")
    return folder


# The commands import late, so that --help is instant.


def report(arguments: argparse.Namespace) -> None:
    from kmeans_lab.export import working_copy
    from kmeans_lab.export.commands import write_report
    from kmeans_lab.export.composing.document import Request

    folder = find_working_copy(Path.cwd())
    print(f"Working copy: {folder or 'none here, so the installed notebooks stand in'}")
    options = run_options(arguments, folder)
    settings = read_settings(folder) if folder else {}
    given = {"author": arguments.author, "student_id": arguments.student_id}
    cover = settings.get("cover", {}) | {k: v for k, v in given.items() if v is not None}
    if "title" in cover:  # It is translated only if it is still ours.
        cover["title"] = locale.catalogue(options.lang).get(str(cover["title"]), cover["title"])
    numbered = settings.get("numbered", True)
    request = Request(
        cover, arguments.format, arguments.code, arguments.exercises, options.lang, numbered
    )
    paths = working_copy.select(arguments.notebooks, folder or working_copy.installed())
    write_report(paths, options, request, arguments.out, not arguments.no_execute, arguments.fresh)
    if folder and (others := working_copy.left_out(paths, folder, options.lang)):
        names = ", ".join(path.stem for path in others)
        print(f"Not in this report: {names}. Name a notebook in the command to export it.")


def run(arguments: argparse.Namespace) -> None:
    from kmeans_lab.export import working_copy
    from kmeans_lab.export.commands import refresh
    from kmeans_lab.export.running.store import Store

    folder = current_copy()
    paths = working_copy.select(arguments.notebooks, folder)
    refresh(paths, run_options(arguments, folder), arguments.figures, Store(folder))


def init(arguments: argparse.Namespace) -> None:
    from kmeans_lab.export import working_copy

    working_copy.create(arguments.folder, arguments.lang, arguments.solutions, arguments.blank)
    print(f"The working copy is in {arguments.folder}.")
    print("There, `jupyter lab` opens the notebooks and `kmeans-lab report` exports them.")


def upgrade(arguments: argparse.Namespace) -> None:
    from kmeans_lab.export.upgrade import upgrade

    folder = current_copy()
    upgrade(folder, Options.of(folder).lang)
