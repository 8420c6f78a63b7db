"""Opens the hub's dashboard in the user's browser."""

import threading
import webbrowser
from collections.abc import Callable, Mapping
from typing import Any

from anywheel_renderer.phrases import say


def open_dashboard(hub_info: Mapping[str, Any], complain: Callable[[str], None]) -> None:
    """In the window's language. It returns at once, since a browser may take seconds to start."""

    def open_link(link: str) -> None:
        if not webbrowser.open(link.replace("#", f"?lang={say.language}#", 1)):
            complain(say("menu.no_browser"))

    if link := hub_info.get("dashboard"):
        threading.Thread(target=open_link, args=(link,), name="browser", daemon=True).start()
    else:
        complain(say("menu.no_dashboard"))
