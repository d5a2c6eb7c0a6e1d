"""Filling in a sign-in form from an app's test account."""

from collections.abc import Mapping

from benchmark.android import KEYS
from benchmark.interaction import Action, State


def sign_in_actions(state: State, account: Mapping[str, str]) -> list[Action]:
    """Type each field and press Enter, if the screen has all of the account's fields. Otherwise nothing."""
    fields = {widget.resource_id: widget for widget in reversed(state.usable) if widget.editable}
    if not (account and account.keys() <= fields.keys()):
        return []
    return [
        *(Action("input", fields[name], value) for name, value in account.items()),
        Action("key", key=KEYS["ENTER"]),
    ]
