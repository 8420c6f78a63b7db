import sys

import pytest
import zmq
from hypothesis import given
from hypothesis import strategies as st
from zmq.utils import z85

from anywheel_protocol import Client, UserError
from anywheel_protocol.keys import CLIENT_FILE, HUB_FILE, ClientKeys, HubKeys, load_keys, make_keys


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    make_keys(folder)
    return folder


def test_the_two_files_match_and_neither_has_the_others_secret(made):
    hub, client = load_keys(made / HUB_FILE, HubKeys), load_keys(made / CLIENT_FILE, ClientKeys)
    assert zmq.curve_public(hub.hub_secret.encode()).decode() == client.hub_public
    assert zmq.curve_public(client.client_secret.encode()).decode() == hub.client_public
    assert hub.hub_secret not in (made / CLIENT_FILE).read_text()
    assert client.client_secret not in (made / HUB_FILE).read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_only_their_owner_can_read_them(made):
    assert {(made / name).stat().st_mode & 0o777 for name in (HUB_FILE, CLIENT_FILE)} == {0o600}


@pytest.mark.parametrize("name", [HUB_FILE, CLIENT_FILE])
def test_a_key_is_never_overwritten_or_given_a_new_partner(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(UserError, match="is there already"):
        make_keys(tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_key_that_notepad_saved_is_the_same(made, tmp_path, encoding):
    (tmp_path / "copy").write_text((made / CLIENT_FILE).read_text(), encoding, newline="\r\n")
    assert load_keys(tmp_path / "copy", ClientKeys) == load_keys(made / CLIENT_FILE, ClientKeys)


def test_the_wrong_file_or_a_cut_one_is_named_but_not_quoted(made, tmp_path):
    (tmp_path / "cut").write_text((made / CLIENT_FILE).read_text()[:-5])
    secret = load_keys(made / CLIENT_FILE, ClientKeys).client_secret
    for path in (made / HUB_FILE, tmp_path / "cut"):
        with pytest.raises(UserError, match=f"is not a {CLIENT_FILE}") as refusal:
            load_keys(path, ClientKeys)
        assert secret[:20] not in str(refusal.value)


def test_loopback_needs_no_key_so_a_lost_one_does_no_harm(tmp_path, monkeypatch):
    monkeypatch.setenv("ANYWHEEL_KEY_FILE", str(tmp_path / "lost"))
    with Client("localhost:1") as client:
        assert not client.latest().connected


@given(
    st.binary(min_size=32, max_size=32).map(lambda key: z85.encode(key).decode())
    | st.text("09aZ#$% é", min_size=39, max_size=41)
    | st.text("0#", min_size=40, max_size=40)
)
def test_a_key_is_taken_just_when_zeromq_takes_it(made, key):
    (made / "odd").write_text(f"version = 1\nhub_secret = '{key}'\nclient_public = '{key}'\n", "utf-8")
    try:
        is_good = len(key) == 40 and len(z85.decode(key)) == 32
    except Exception:
        is_good = False
    if is_good:
        assert load_keys(made / "odd", HubKeys).hub_secret == key
    else:
        with pytest.raises(UserError):
            load_keys(made / "odd", HubKeys)
