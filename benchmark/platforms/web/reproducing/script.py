"""Writing a crash's steps as a Playwright script that needs no guibench."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from jinja2 import Environment, StrictUndefined

from benchmark.interaction import Crash, Move
from benchmark.platforms.browser.chromium import PROGRAMS
from benchmark.platforms.web.apps import BUNDLED, WebApp
from benchmark.platforms.web.reproducing.moves import in_words
from benchmark.platforms.web.serving.server import source_and_python

TEMPLATE = Path(__file__).with_name("script.py.jinja")
_ARIA_ROLES = ("link", "button", "tab", "menuitem", "menuitemcheckbox", "menuitemradio", "option", "treeitem", "switch")
_CLICKS = {"tap": "click()", "double_tap": "dblclick()", "long_tap": 'click(button="right")', "hover": "hover()"}
_SCROLLS = {"down": "0, 576", "up": "0, -576", "right": "1024, 0", "left": "-1024, 0"}


def script_for(app: WebApp, crash: Crash, steps: Sequence[Move], public: bool = False) -> str:
    """Text from the app stands in it only as Python literals, and on the single line of a comment.

    A `public` script names no path, address or private account. It asks for the app's URL, and for such an account.
    """
    file, account = app.file, app.file.account.fields if app.file.account else {}
    source, python = (None, "") if file.url or public else source_and_python(app)
    if public:
        crash = crash._replace(message=public_message(crash.message))
        account = account if app.home == BUNDLED else {}
    environment = Environment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters |= {"py": repr, "line": lambda text: repr(str(text))[1:-1]}
    return environment.from_string(TEMPLATE.read_text("utf-8")).render(
        app=app,
        file=file,
        public=public,
        folder=source and str((source / file.folder).absolute()),
        path=[str(app.home)] if file.package else [],
        python=python,
        programs=PROGRAMS,
        crash=crash,
        symptom=_symptom(crash),
        steps=[(in_words(move), _statement(move, account, file.start)) for move in steps],
    )


def public_message(message: str) -> str:
    """A crash's first line, without the server's address. The traceback names paths of this machine."""
    return re.sub(r"https?://[^/\s]+", "", message.partition("\n")[0])


def _symptom(crash: Crash) -> str:
    """A regular expression for the crash as the script sees it. Numbers may differ."""
    first_line = crash.message.partition("\n")[0]
    if found := re.match(r"HTTP \d+ at (.*)", first_line):
        return "HTTP 5.. at " + _any_numbers(urlsplit(found[1]).path) + "$"
    if crash.signature.startswith(("The server ", "Endless redirects", "The tab ")):
        return "No answer"
    if crash.signature.startswith(("A request hangs", "The page stopped")):
        return "Timed out"
    return _any_numbers(re.sub(r"^\w*Error: ", "", first_line)[:120])


def _any_numbers(text: str) -> str:
    return re.sub(r"\d+", r"\\d+", re.sub(r"([.^$*+?{}\[\]\\|()])", r"\\\1", text))


def _statement(move: Move, account: dict[str, str], start: str) -> str:
    text = account.get(move.name, "") if move.from_account else move.text
    literal = f"{text[0]!r} * {len(text)}" if len(text) > 20 and len(set(text)) == 1 else repr(text)
    if move.from_account and move.name not in account:
        literal = f"input({'The test account: ' + move.name + '? '!r})"
    simple = {
        "open": f"page.goto(url + {move.text!r})",
        "restart": f"page.goto(url + {start!r})",
        "back": "page.go_back() or page.opener() and page.close()",
        "wait": "page.wait_for_timeout(500)",
        "key": f"page.keyboard.press({move.text!r})",
        "scroll": f"page.mouse.wheel({_SCROLLS.get(move.text)})",
    }
    if move.kind in simple:
        return simple[move.kind]
    if move.kind == "drag":
        return f"drag(page, {move.points[0]}, {move.points[-1]})"
    if not move.role:
        click = [f"page.mouse.click{move.points[0]}"] if move.points else []
        if move.kind == "input":
            return "; ".join([*click, f"page.keyboard.type({literal})"])
        call = {"hover": "move", "double_tap": "dblclick"}.get(move.kind, "click")
        button = ', button="right"' if move.kind == "long_tap" else ""
        return f"page.mouse.{call}({move.points[0][0]}, {move.points[0][1]}{button})"
    locator = _locator(move)
    if move.input_type == "file":
        return f"{locator}.set_input_files(SAMPLE_FILE)"
    if move.kind != "input":
        return f"{locator}.{_CLICKS[move.kind]}"
    return f"{locator}.select_option(label={literal})" if move.role == "select" else f"type_into({locator}, {literal})"


def _locator(move: Move) -> str:
    """By role and label. A field is also known by its name, since its label may not be tied to it."""
    scope = 'page.frame_locator("iframe, frame").last' if move.in_frame else "page"
    labels = ", ".join(map(repr, dict.fromkeys(filter(None, (move.label, move.title)))))
    name = json.dumps(move.name, ensure_ascii=False)
    by_name = f"{scope}.locator({f'[name={name}], [id={name}]'!r})"
    if move.role not in _ARIA_ROLES or move.input_type == "file":
        finder = (
            "get_by_text"
            if move.role in ("clickable", "text")
            else "get_by_label"
            if move.title
            else "get_by_placeholder"
        )
        found = [f"{scope}.{finder}(named({labels}))"] * bool(labels) + [by_name] * bool(move.name)
    elif labels and not (move.href and move.label == move.href):
        found = [f"{scope}.get_by_role({move.role!r}, name=named({labels}))"]
    else:
        by_href = f"a[href$={json.dumps(move.href.rstrip('/').rpartition('/')[2] + '/' * move.href.endswith('/'))}]"
        found = [by_name] if move.name else [f"{scope}.locator({by_href!r})"] * bool(move.href)
    first, *others = found or [f"{scope}.get_by_role({'combobox' if move.role == 'select' else move.role!r})"]
    return f"one({first}{''.join(f'.or_({other})' for other in others)}{f', {move.nth}' if move.nth else ''})"
