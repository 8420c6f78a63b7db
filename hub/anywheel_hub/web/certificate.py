"""The certificate that the hub signs for itself. It is kept, so that a phone is warned about it only once."""

import datetime
import ipaddress
import os
import ssl
import tempfile
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

_DAY = datetime.timedelta(days=1)
_VALID = 800 * _DAY  # Apple's systems refuse more than 825 days


def server_context(path: Path, addresses: list[str]) -> ssl.SSLContext:
    """Uses the certificate in that file, or replaces it if it is missing, damaged or about to expire."""
    try:
        if x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc > _now() + 7 * _DAY:
            return _load(path)
    except (OSError, ValueError):
        pass
    pem = _make(addresses)
    try:
        return _load(_save(path, pem))
    except OSError:  # a read-only settings folder: the certificate lasts for this run
        with tempfile.TemporaryDirectory() as folder:
            return _load(_save(Path(folder, path.name), pem))


def _now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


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


def _make(addresses: list[str]) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Anywheel hub")])
    hosts = [x509.IPAddress(ipaddress.ip_address(each)) for each in sorted({*addresses, "127.0.0.1"})]
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(_now() - _DAY)
        .not_valid_after(_now() + _VALID)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost"), *hosts]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + private
