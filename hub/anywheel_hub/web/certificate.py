"""The certificate that the hub signs for itself. It is kept, so that a phone is warned about it only once."""

import ssl
import tempfile
from pathlib import Path

from anywheel_plumbing.children import python_command, run_child
from anywheel_plumbing.drafts import replace_file

_MAKER = "anywheel_hub.web.certificate_maker"


def server_context(path: Path, addresses: list[str], needed: str = "") -> ssl.SSLContext:
    """Uses the certificate in that file, unless it is missing, damaged, about to expire or lacks `needed`."""
    pem = run_child(python_command(_MAKER, str(path), needed, *addresses)).stdout
    if not pem:
        return _load(path)
    try:
        return _load(_save(path, pem))
    except OSError:  # a read-only or full settings folder: the certificate lasts for this run
        with tempfile.TemporaryDirectory() as folder:
            return _load(_save(Path(folder, path.name), pem))


def _load(path: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def _save(path: Path, pem: bytes) -> Path:
    replace_file(path, pem, private=True)
    return path
