"""Watches the menu through what it offers on the hub's dashboard."""

import contextlib

from anywheel_protocol import HubError


def offer(client):
    """Empty while there is no hub, or nothing on offer."""
    with contextlib.suppress(HubError):
        return client.command("info")["offer"] or {}
    return {}


def shows(client, words):
    """Whether the dashboard says that this is on the screen."""
    return words in offer(client).get("status", {}).get("en", "")


def chosen(client, key):
    """The English label of a choice's present option."""
    offered = offer(client)
    options = (
        each for choice in offered.get("choices", ()) if choice["key"] == key for each in choice["options"]
    )
    return next((each["label"]["en"] for each in options if each["key"] == offered["chosen"][key]), None)
