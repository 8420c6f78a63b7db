"""The certificate that the hub signs for itself. It is kept, so that a phone is warned about it only once."""

import os
import ssl
import subprocess
import sys
import tempfile
from pathlib import Path

_MAKER = "anywheel_hub.web.certificate_maker"


def server_context(path: Path, addresses: list[str], needed: str = "") -> ssl.SSLContext:
    """Uses the certificate in that file, unless it is missing, damaged, about to expire or lacks `needed`."""
    command = [sys.executable, "-P", "-m", _MAKER, str(path), needed, *addresses]
    pem = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True).stdout
    if not pem:
        return _load(path)
    try:
        return _load(_save(path, pem))
    except OSError:  # a read-only settings folder: the certificate lasts for this run
        with tempfile.TemporaryDirectory() as folder:
            return _load(_save(Path(folder, path.name), pem))


def _load(path: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def _save(path: Path, pem: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent)  # readable by its owner alone
    with os.fdopen(handle, "wb") as file:
        file.write(pem)
    return Path(draft).replace(path)
