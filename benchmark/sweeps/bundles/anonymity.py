"""Taking paths, the user's name and hosts' names out of a bundle's files."""

import getpass
import json
import re
import socket
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from benchmark.sweeps.catalogue import Catalogue

HIDDEN_SERVER = "https://anonymous.invalid/v1"
COMMON_NAMES = {"root", "user", "admin", "runner", "ubuntu", "localhost", "test", "guest"}
"""They name nobody, and are ordinary words of configs and code."""


class Anonymiser:
    def __init__(self, folders: Iterable[str], configs: Iterable[Any]) -> None:
        servers = private_servers(configs)
        self._texts = dict.fromkeys(servers, HIDDEN_SERVER)
        for folder in {*folders, str(Path.home()), str(Path.cwd())}:
            if len(Path(folder).parts) > 1:
                self._texts |= {folder: ".", json.dumps(folder)[1:-1]: "."}
        host = socket.gethostname()
        names = {getpass.getuser(), host, host.partition(".")[0], *(urlsplit(url).hostname or "" for url in servers)}
        self._texts |= {name: "anonymous" for name in names - COMMON_NAMES if len(name) > 2}
        longest_first = sorted(self._texts, key=len, reverse=True)
        self._pattern = re.compile("|".join(rf"(?<![^\W_]){re.escape(text)}(?![^\W_])" for text in longest_first))

    def clean(self, file: Path) -> bool:
        """Rewrite a text file. False for any other file that holds a name, since it can't be rewritten."""
        content = file.read_bytes()
        try:
            text = content.decode()
        except UnicodeDecodeError:
            # In binary data, a short name turns up by chance.
            return not any(one.encode() in content for one in self._texts if len(one) > 5)
        cleaned = self._pattern.sub(lambda found: self._texts[found[0]], text)
        if cleaned != text:
            file.write_bytes(cleaned.encode())
        return True


def private_servers(configs: Iterable[Any]) -> set[str]:
    """The model servers in the configs that guibench does not itself name."""
    public = "".join(file.read_text("utf-8") for group in Catalogue().groups.values() for file in group.values())
    return {url.rstrip("/") for config in configs for url in _servers(config) if url.rstrip("/") not in public}


def _servers(node: Any) -> Iterator[str]:
    for key, part in node.items() if isinstance(node, dict) else ():
        yield from [part] if key == "base_url" and isinstance(part, str) else _servers(part)
