"""Run as a program with a file and addresses, it prints a new certificate unless that file's is still good.

It is a process of its own because cryptography, once imported, would stay in the hub's memory.
"""

import datetime
import ipaddress
import ssl
import sys
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

_DAY = datetime.timedelta(days=1)
_VALID = 800 * _DAY  # Apple's systems refuse more than 825 days


def is_good(path: Path) -> bool:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        return x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc > _now() + 7 * _DAY
    except (OSError, ValueError):
        return False


def _now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


def make_pem(addresses: list[str]) -> bytes:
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


if __name__ == "__main__" and not is_good(Path(sys.argv[1])):
    sys.stdout.buffer.write(make_pem(sys.argv[2:]))
