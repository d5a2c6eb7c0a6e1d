"""Argument parsing that the commands share."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from benchmark.errors import InputError

if TYPE_CHECKING:
    from benchmark.boards.selection import Selection


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str | None, epilog: str | None = None) -> None:
        super().__init__(
            f"bench {command}".strip(),
            description=description,
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        self.add_argument("--debug", action="store_true", help="show tracebacks")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")

    def add_config_dirs(self) -> None:
        self.add_argument(
            "--config-dir",
            "-cd",
            action="append",
            default=[],
            metavar="DIR",
            help="a folder of your own configs and code",
        )

    def add_data(self) -> None:
        self.add_argument(
            "--data",
            action="append",
            default=[place for place in os.environ.get("BENCH_DATA", "").split(os.pathsep) if place],
            metavar="PATH",
            help="a data set that is not bundled, or a folder of them (also $BENCH_DATA)",
        )

    def add_overrides(self, sweeps: bool = False) -> None:
        self.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="a choice from `bench list`, or a setting")
        self.add_config_dirs()
        if sweeps:
            self.add_argument("-m", "--multirun", action="store_true", help="sweep over comma-separated values")

    def add_selection(self) -> None:
        """The runs to show, and the flags that choose among them. `selection_of` reads the latter."""
        self.add_argument("runs", nargs="+", type=_path, metavar="RUN", help="runs, folders of runs, entries or boards")
        for flag, words in (
            ("--rows", "the methods, in order; NAME=SHOWN renames one"),
            ("--dataset", "only these data sets, in order"),
            ("--split", "only these splits"),
            ("--metric", "only these metrics"),
        ):
            self.add_list(flag, words)
        self.add_argument("--part", choices=["test", "val"], help="default: test")
        self.add_config_dirs()

    def add_list(self, flag: str, words: str) -> None:
        self.add_argument(flag, action="extend", type=_names, default=[], metavar="A,B", help=words)


def selection_of(options: argparse.Namespace) -> "Selection":
    from benchmark.boards.selection import Selection

    return Selection(options.rows, options.dataset, options.split, options.metric, options.part)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _path(text: str) -> Path:
    return Path(text).expanduser()
