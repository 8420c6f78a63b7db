import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_hub.udp_argument import OSC_IN, OUTSIM, parse_argument
from anywheel_protocol import UserError


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("", ("127.0.0.1", 8000, {"hold": 2})),
        (" 9001 ", ("127.0.0.1", 9001, {"hold": 2})),
        ("0.0.0.0:9001,hold=5", ("0.0.0.0", 9001, {"hold": 5})),
        ("My-Pi.local : 9001; Hold = 2,5", ("My-Pi.local", 9001, {"hold": 2.5})),
    ],
)
def test_addresses_as_people_type_them(text, wanted):
    assert parse_argument(text, OSC_IN) == wanted


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        *[(bad, "such as 127.0.0.1:4123") for bad in ("localhost", "udp://a:1", "a:0", "a:65536", "a,4444")],
        ("4444,car=1", "one of: seat, id"),
        *[(f"4444,seat={bad}", "whole number from 0 to 63") for bad in ("", "0.5", "nan", "64")],
    ],
)
def test_a_mistake_gets_its_cure(text, cure):
    with pytest.raises(UserError, match=cure):
        parse_argument(text, OUTSIM)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"0129:.,;=- a²", "seat", "id", "inf", "4444"]), max_size=9).map("".join))
def test_any_text_is_an_address_or_a_users_error(text):
    with contextlib.suppress(UserError):
        read = parse_argument(text, OUTSIM)
        assert 1 <= read.port <= 65535 and read.options["seat"] in range(64)
