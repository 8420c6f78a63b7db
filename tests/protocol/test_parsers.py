from pathlib import Path

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_plumbing.language import Phrases, system_language
from anywheel_protocol import Address, Sample, UserError, codec
from anywheel_protocol.errors import MessageError
from anywheel_protocol.phone_messages import Hello

SAMPLE = {"v": 1, "type": "sample", "kind": "script", "id": "s", "seq": 1}


def test_unknown_fields_are_ignored_and_whole_numbers_are_numbers() -> None:
    data = msgpack.packb({**SAMPLE, "x": 1, "colour": "blue"})
    assert codec.decode_request(data) == Sample("script", "s", 1, x=1.0)


@pytest.mark.parametrize(
    "fields",
    [
        {"x": float("nan")},
        {"y": float("-inf")},
        {"tilt": [0, float("nan")]},
        {"left": {"position": [0, 0, float("inf")]}},
        {"keys": "up"},
        {"presses": {"action": -1}},
        {"v": 2},
        {"name": "x" * 4096},
    ],
)
def test_bad_samples_are_refused(fields: dict[str, object]) -> None:
    with pytest.raises(MessageError):
        codec.decode_request(msgpack.packb({**SAMPLE, **fields}))


@given(st.integers(0, 150), st.binary(max_size=6), st.integers(0, 6))
def test_damaged_bytes_decode_or_raise_only_message_error(at: int, inserted: bytes, removed: int) -> None:
    for decode, data in (
        (codec.decode_request, codec.encode(Sample("script", "s", 1, presses={"action": 1}))),
        (codec.decode_from_phone, codec.encode_json(Hello("482913", "id", "Blue"))),
    ):
        try:
            assert decode(data[:at] + inserted + data[at + removed :]).v == 1
        except MessageError as error:
            assert str(error)


def test_an_address_gives_the_other_ports() -> None:
    address = Address.parse(" lab-pc:9000 ")
    assert (address.stream, address.requests) == ("tcp://lab-pc:9001", "tcp://lab-pc:9002")
    assert Address.parse("localhost") == Address("localhost", 8890)


@pytest.mark.parametrize("text", ["", "8890", ":8890", "pc:", "pc:0", "pc:65535", "pc:x", "tcp://pc:8891"])
def test_a_bad_address_shows_the_right_form(text: str) -> None:
    with pytest.raises(UserError, match="HOST:PORT"):
        Address.parse(text)


@given(st.text("ab1.:-é ", max_size=10))
def test_any_address_that_parses_reads_back(text: str) -> None:
    try:
        address = Address.parse(text)
    except UserError:
        return
    assert Address.parse(str(address)) == address


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "es_MX.UTF-8"}, "es"),
        ({"LANG": "es_ES", "ANYWHEEL_LANG": "en"}, "en"),
        ({"LANG": "en_GB", "ANYWHEEL_LANG": "ES"}, "es"),
        ({"LANG": "et_EE.UTF-8"}, "en"),
    ],
)
def test_the_language(monkeypatch: pytest.MonkeyPatch, variables: dict[str, str], language: str) -> None:
    for name in ("ANYWHEEL_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert system_language() == language


def test_a_missing_translation_falls_back_to_english(tmp_path: Path) -> None:
    (tmp_path / "en.toml").write_text('[a]\nhello = "Hello {key}"\nbye = "Bye"\n')
    (tmp_path / "es.toml").write_text('[a]\nhello = "Hola {key}"\n')
    phrases = Phrases(tmp_path, "es")
    assert (phrases("a.hello", key="{x}"), phrases("a.bye")) == ("Hola {x}", "Bye")
