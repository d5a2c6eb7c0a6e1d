"""Which of an app's pages a URL is."""

import re
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit


class Routes:
    """`pages` are paths in which `<name>` stands for one segment and `*` for anything, or a server's own routes."""

    def __init__(self, pages: Sequence[str], has_index_files: bool) -> None:
        self._pages = {f"/{page.lstrip('/')}" for page in pages}
        self._has_index_files = has_index_files
        # The longest comes first, as the most particular.
        patterns = sorted(
            (page for page in self._pages if re.search(r"<\w+(:\w+)?>|\*", page)), key=lambda page: (-len(page), page)
        )
        self._patterns = [(page, _expression(page)) for page in patterns]

    def of(self, url: str, from_server: str = "") -> str:
        """The page's route. That of an undeclared page is the server's, or its path with `<id>` for each number."""
        address = urlsplit(url)
        path = unquote(address.path) or "/"
        if self._has_index_files and path.endswith("/"):
            path += "index.html"
        # A single-page app may keep its route in the fragment.
        routed = f"{path}#{address.fragment.partition('?')[0]}" if address.fragment.startswith(("/", "!/")) else path
        for known in (routed, path) if not from_server else (from_server,):
            if known in self._pages:
                return known
        if from_server:
            return from_server
        for page, expression in self._patterns:
            if expression.fullmatch(routed) or expression.fullmatch(path):
                return page
        return re.sub(r"(?<=/)(\d+|[0-9a-f-]{32,36})(?=/|$)", "<id>", routed)


def _expression(page: str) -> re.Pattern[str]:
    parts = re.split(r"(<\w+(?::\w+)?>|\*)", page)
    wild = {False: "[^/]+", True: ".*"}
    return re.compile(
        "".join(
            wild[part == "*" or part.startswith("<path:")] if at % 2 else re.escape(part)
            for at, part in enumerate(parts)
        )
    )
