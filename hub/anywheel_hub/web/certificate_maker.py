"""Run as a program, it prints a new certificate unless the one in a file is still good.

Its arguments are the file, a host that the certificate must name (or ""), and the hosts for a new one.
It is a process of its own because the arithmetic would stall the hub. Its libraries are pure Python, so they
are small and install everywhere. They only make and sign the certificate; TLS itself is OpenSSL's.
"""

import datetime
import hashlib
import ipaddress
import secrets
import ssl
import sys
from pathlib import Path

import ecdsa
from asn1crypto import keys, pem, x509

_DAY = datetime.timedelta(days=1)
_VALID = 800 * _DAY  # Apple's systems refuse more than 825 days
_SIGNED_WITH = {"algorithm": "sha256_ecdsa"}


def is_good(path: Path, needed: str) -> bool:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        certificate = x509.Certificate.load(pem.unarmor(path.read_bytes())[2])
        if needed and _host(needed).native not in (*certificate.valid_domains, *certificate.valid_ips):
            return False
        return bool(certificate.not_valid_after > _now() + 7 * _DAY)
    except (OSError, ValueError):
        return False


def _host(text: str) -> x509.GeneralName:
    try:
        return x509.GeneralName("ip_address", str(ipaddress.ip_address(text)))
    except ValueError:
        return x509.GeneralName("dns_name", text.lower())


def _now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC).replace(microsecond=0)


def _time(moment: datetime.datetime) -> x509.Time:
    return x509.Time("utc_time" if moment.year < 2050 else "general_time", moment)  # RFC 5280, 4.1.2.5


def make_pem(addresses: list[str]) -> bytes:
    key = ecdsa.SigningKey.generate(ecdsa.NIST256p, hashfunc=hashlib.sha256)
    name = x509.Name.build({"common_name": "Anywheel hub"})
    hosts = [_host(each) for each in sorted({*addresses, "127.0.0.1", "localhost"})]
    content = x509.TbsCertificate(
        {
            "version": "v3",
            "serial_number": 1 + secrets.randbits(128),
            "signature": _SIGNED_WITH,
            "issuer": name,
            "subject": name,
            "validity": {"not_before": _time(_now() - _DAY), "not_after": _time(_now() + _VALID)},
            "subject_public_key_info": keys.PublicKeyInfo.load(key.verifying_key.to_der()),
            "extensions": [
                {"extn_id": "subject_alt_name", "extn_value": hosts},
                {"extn_id": "extended_key_usage", "extn_value": ["server_auth"]},
                {"extn_id": "basic_constraints", "critical": True, "extn_value": {"ca": False}},
            ],
        }
    )
    signature = key.sign_deterministic(content.dump(), sigencode=ecdsa.util.sigencode_der)
    certificate = x509.Certificate(
        {"tbs_certificate": content, "signature_algorithm": _SIGNED_WITH, "signature_value": signature}
    )
    return bytes(pem.armor("CERTIFICATE", certificate.dump()) + key.to_pem())


if __name__ == "__main__" and not is_good(Path(sys.argv[1]), sys.argv[2]):
    sys.stdout.buffer.write(make_pem(sys.argv[3:]))
