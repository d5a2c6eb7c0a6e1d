"""Web apps to explore: the pinned ones, and a user's own. Reading one starts nothing."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from benchmark.addresses import is_loopback
from benchmark.data.apps import AndroidApp, AppSet
from benchmark.data.dataset import DatasetInfo
from benchmark.data.folders import entries, is_litter, open_root, unwrap
from benchmark.data.web_app_file import WebAppFile, checked, read_web_app_file
from benchmark.errors import InputError, suggest
from benchmark.files import digest, file_digest
from benchmark.origins import remembers_arguments
from benchmark.types import App

BUNDLED = Path(__file__).parent / "bundled" / "web_apps"
SLOW_APPS = ("gentelella", "trac")
"""A step in these takes twice the CPU of one in the others, so they are explored only when they are named."""
PAGE_SUFFIXES = (".html", ".htm")
_SOURCE_SUFFIXES = (*PAGE_SUFFIXES, ".py", ".js", ".mjs", ".css", ".jinja", ".j2", ".ts", ".php", ".rb")
_MARKS_OF_OTHER_FOLDERS = ("pyvenv.cfg", "conda-meta", "result.json", "verified.json", ".capture")
"""Those of an environment, a run, a leaderboard and a capture, which are no part of the app that holds them."""
_REMEDY = "Give dataset.root=FOLDER (with index.html), dataset.root=APP.yaml, or dataset.url=URL."


@dataclass(frozen=True, eq=False, kw_only=True)
class WebApp(AndroidApp):
    """A web app. Its pages take the place of activities, as `id/route`."""

    file: WebAppFile
    home: Path | None
    """The folder that the file's paths start from."""
    signed_in: bool = False
    """Whether an episode starts after signing in."""

    def with_pages(self, pages: Sequence[str]) -> "WebApp":
        return _web_app(self.package, self.file.model_copy(update={"pages": list(pages)}), self.home, self.signed_in)

    def activity_of(self, route: str) -> str:
        return f"{self.package}/{route.lstrip('/')}"


@remembers_arguments
def load_web_apps(*, name: str = "web_apps", signed_in: bool = False, only: Sequence[str] = ()) -> AppSet:
    """The ten pinned real apps, or `only` those. Each is fetched when it is first opened."""
    files = {path.stem: path for path in sorted(BUNDLED.glob("*.yaml"))}
    only = [only] if isinstance(only, str) else only
    for one in only:
        if one not in files:
            raise InputError(f"dataset.only: there is no app {one}. {suggest(str(one), files)}")
    apps = [
        _web_app(one, read_web_app_file(files[one]), BUNDLED, signed_in)
        for one in sorted(set(only) or files.keys() - SLOW_APPS)
    ]
    return AppSet(DatasetInfo(name, licence="Each app's own", domain="web"), apps)


@remembers_arguments
def load_web(
    root: str | Path | None = None,
    *,
    name: str = "web",
    url: str | None = None,
    pages: Sequence[str] = (),
    signed_in: bool = False,
    allow_remote: bool = False,
) -> AppSet:
    """Your own: a folder of static files, an app's YAML file, a folder of such files, or a running app's `url`."""
    if bool(root) == bool(url):
        raise InputError(f"dataset=web needs one app. {_REMEDY}")
    found: list[tuple[str, WebAppFile, Path | None]] = []
    if url:
        found.append(("app", checked({"url": url}, "dataset.url"), None))
    else:
        path = open_root(str(root), _REMEDY)
        path = path if path.is_file() or (path / "index.html").is_file() else unwrap(path)
        if (path / "index.html").is_file():
            found.append((path.resolve().name, WebAppFile(folder="."), path))
        elif path.suffix.lower() in PAGE_SUFFIXES:
            found.append((path.resolve().parent.name, WebAppFile(folder=".", start=f"/{path.name}"), path.parent))
        else:
            files = [path] if path.is_file() else [Path(entry.path) for entry in entries(path)]
            described = [file for file in files if file.suffix.lower() in (".yaml", ".yml")]
            found += [(file.stem, read_web_app_file(file), file.parent) for file in described]
    if not found:
        raise InputError(f"{root} holds neither index.html nor an app's YAML file. {_REMEDY}")
    apps = []
    for stem, file, home in found:
        file = with_checked_url(file, allow_remote) if file.url else file
        if file.folder and home and not file.package and not (home / file.folder).is_dir():
            raise InputError(f"{home / file.folder} is not a folder. Correct `folder` in {stem}.yaml.")
        listed = [str(page) for page in pages] or file.pages
        if not listed and file.folder and home and not file.package:
            listed = [f"/{one}" for one in app_files(home / file.folder) if one.lower().endswith(PAGE_SUFFIXES)]
        package = re.sub(r"^(?![a-z])", "app_", re.sub(r"[^a-z0-9]+", "_", stem.lower()))
        apps.append(_web_app(package, file.model_copy(update={"pages": listed}), home, signed_in))
    if len({app.package for app in apps}) < len(apps):
        raise InputError(f"{root} holds two apps whose files have nearly the same name. Rename one.")
    return AppSet(DatasetInfo(name, domain="web"), sorted(apps, key=lambda app: app.package))


def is_foreign(folder: Path) -> bool:
    """Whether a folder inside an app's is something else: hidden, installed packages, or guibench's output."""
    if is_litter(folder.name) or folder.name in ("node_modules", "__pycache__"):
        return True
    return any((folder / mark).exists() for mark in _MARKS_OF_OTHER_FOLDERS)


def app_files(folder: Path) -> Iterator[str]:
    """The app's own files, as sorted relative paths."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_foreign(Path(parent, name)))
        yield from (Path(parent, name).relative_to(folder).as_posix() for name in sorted(names) if not is_litter(name))


def with_checked_url(file: WebAppFile, allow_remote: bool) -> WebAppFile:
    """The file with its URL's origin as `url`, and the rest as `start`."""
    try:
        url = urlsplit(file.url)
        valid = url.scheme in ("http", "https") and re.fullmatch(r"[\w.:-]+", url.hostname or "") and url.port != 0
    except ValueError:
        valid = False
    if not valid or url.username:
        raise InputError(
            "The app's url is not a plain address. Give one like http://127.0.0.1:8000/, with no password."
        )
    if not (allow_remote or is_loopback(url.hostname or "")):
        raise InputError(
            f"{url.hostname} is not this machine, and an explorer presses whatever it finds, Delete too. "
            "If the app is yours to wreck, add dataset.allow_remote=true (or --allow-remote)."
        )
    rest = url._replace(scheme="", netloc="", path=url.path or "/").geturl()
    origin = f"{url.scheme}://{url.netloc.lower()}".removesuffix({"http": ":80", "https": ":443"}[url.scheme])
    return file.model_copy(update={"url": origin, "start": file.start if rest == "/" else rest})


def _web_app(package: str, file: WebAppFile, home: Path | None, signed_in: bool) -> WebApp:
    description = file.description
    if file.account:
        fields = ", ".join(f"{name} {json.dumps(value)}" for name, value in file.account.fields.items())
        description = f"{description} Sign in with the test account: {fields}.".strip()
    activities = tuple(dict.fromkeys(f"{package}/{page.lstrip('/')}" for page in file.pages))
    content = [file.model_dump(exclude_defaults=True, exclude={"python"}), _sources(file, home), signed_in]
    return WebApp(
        page=App(package, file.name or package, description=description),
        declared=len(activities),
        activities=activities,
        digest=digest(content),
        file=file,
        home=home,
        signed_in=signed_in,
    )


def _sources(file: WebAppFile, home: Path | None) -> dict[str, str]:
    """The hashes of a user's own source files, or of a pinned app's seed script. Line ends play no part in that."""
    if file.url or not home:
        return {}
    if file.package:
        script = home / f"{file.wsgi.partition(':')[0]}.py"
        return {"seed": digest(script.read_text("utf-8"))} if script.is_file() else {}
    folder = home / file.folder
    return {name: file_digest(folder / name) for name in app_files(folder) if name.lower().endswith(_SOURCE_SUFFIXES)}
