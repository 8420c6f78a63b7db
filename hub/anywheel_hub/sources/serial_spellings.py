"""The many ways in which MakeCode's blocks and MicroPython's `print` spell a few values.

docs/reference/microbit.md lists them. Each function takes one line, or what an earlier one made of it.
"""

import re

from anywheel_plumbing.numbers import parse_number

_LARGEST_MG = 1e6
_TRUTHS = {"true": 1.0, "false": 0.0}

_BRIDGED = re.compile(r"@([A-Za-z0-9]{1,8}),(.+)")
_PACKET_FIELD = re.compile(r'[{,]\s*"?([tsnvb])"?:\s*(?:"([^"]*)"|([^,}]*))')
# What `radio.receive_bytes` or `receive_full` returns. `radio.send` puts the first three bytes before a text.
_BYTES = re.compile(r"\(?b'(?:\\x01\\x00\\x01)?(.+?)(?:\\r)?(?:\\n)?'(?:, -?[0-9]+, [0-9]+\))?")

_WRAPPING = str.maketrans("()[]{}\"'\u2212", "        -")
_NAME_PREFIX = re.compile(r"\b(?:acc[a-z]*|button|btn|bot[oó]n)[._ ]?(?=[xyzab](?:\b|_pressed))|_pressed\b")
_VALUE = r"(?:[-+.0-9]|true|false)"
_NAME = re.compile(rf"\b(?!true\b|false\b)([^\W\d]\w*)\s*[:=][\s,]*|\b([xyzab]|ab|both)[\s,;]+(?={_VALUE})")
_TWO_BUTTONS = re.compile(r"(true|false)[\s,;|:]*(true|false)(?:[\s,;|:]*(?:true|false))*[\s,;|:]*")


def unwrap(text: str) -> tuple[str, str]:
    """The name of the remote that sent it by radio, if it has one, and what was sent."""
    if bridged := _BRIDGED.fullmatch(text):
        return bridged[1].upper(), bridged[2]
    if received := _BYTES.fullmatch(text):
        return "", received[1]
    fields = {key: quoted or bare for key, quoted, bare in _PACKET_FIELD.findall(text)}
    if text[0] + text[-1] == "{}" and "t" in fields and re.fullmatch("-?[0-9]+", fields.get("s", "")):
        serial_number = int(fields["s"]) % 2**32  # 0 unless the sender was told to transmit it
        if sent := ":".join(fields[key] for key in "nbv" if key in fields):
            return f"{serial_number:X}" if serial_number else "", sent
    return "", text


def tidy(text: str) -> str:
    """In lower case, with no brackets or quotes, and with `button_a` as `a`. Empty if a bracket is alone."""
    if sum(map(text.count, "([{")) != sum(map(text.count, ")]}")):
        return ""
    return _NAME_PREFIX.sub("", text.lower().translate(_WRAPPING)).strip()


def named_words(text: str) -> dict[str, str]:
    """`x:512, ab:1` or `x 512`, by name. Empty unless the line begins with a name."""
    before, *parts = _NAME.split(text)
    triples = zip(parts[0::3], parts[1::3], parts[2::3], strict=True)
    return {} if before else {marked or bare: word.rstrip(",;| \t") for marked, bare, word in triples}


def split_buttons(text: str) -> tuple[str, dict[str, str]]:
    """Two of True and False in a row are buttons A and B. Returns the rest of the line, and those."""
    if found := _TWO_BUTTONS.search(text):
        return text[: found.start()] + text[found.end() :], {"a": found[1], "b": found[2]}
    return text, {}


def listed_words(text: str) -> list[str]:
    """Decimal commas are clear only where something else separates the values."""
    separator = next((mark for mark in ";|:\t," if mark in text and (mark != "\t" or "," not in text)), None)
    return [word.strip() for word in text.split(separator)]


def value_of(word: str) -> float | None:
    number = parse_number(word)
    return _TRUTHS.get(word) if number is None else max(-_LARGEST_MG, min(_LARGEST_MG, number))
