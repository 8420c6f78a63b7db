"""Finds the maps that the user has downloaded, so that one can be chosen with any controller."""

import re
from contextlib import suppress
from pathlib import Path

import platformdirs

_MAP_NAME = re.compile(r"\.(osm|pbf|gpx|tcx|xodr|csv)(\.gz|\.bz2)?$", re.IGNORECASE)
_MOST = 10


def find_maps() -> tuple[str, ...]:
    """Those in Downloads, Desktop and Documents, the newest first. CSV files, seldom maps, come last."""
    found: dict[Path, float] = {}
    for folder in (
        platformdirs.user_downloads_path(),
        platformdirs.user_desktop_path(),
        platformdirs.user_documents_path(),
    ):
        with suppress(OSError):
            for path in folder.iterdir():
                if _MAP_NAME.search(path.name) and path.is_file():
                    found[path] = path.stat().st_mtime
    ordered = sorted(found, key=lambda path: (path.suffix.lower() == ".csv", -found[path]))
    return tuple(map(str, ordered[:_MOST]))
