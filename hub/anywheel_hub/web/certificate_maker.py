"""Run as a program, it prints a new certificate unless the one in a file is still good.

Its arguments are the file, a host that the certificate must name (or ""), and the hosts for a new one.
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


def is_good(path: Path, needed: str) -> bool:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        certificate = x509.load_pem_x509_certificate(path.read_bytes())
        if needed:
            hosts = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
            if _host(needed) not in hosts:
                return False
        return certificate.not_valid_after_utc > _now() + 7 * _DAY
    except (OSError, ValueError, x509.ExtensionNotFound):
        return False


def _host(text: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(text))
    except ValueError:
        return x509.DNSName(text)


def _now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


def make_pem(addresses: list[str]) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Anywheel hub")])
    hosts = [_host(each) for each in sorted({*addresses, "127.0.0.1", "localhost"})]
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(_now() - _DAY)
        .not_valid_after(_now() + _VALID)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + private


if __name__ == "__main__" and not is_good(Path(sys.argv[1]), sys.argv[2]):
    sys.stdout.buffer.write(make_pem(sys.argv[3:]))
