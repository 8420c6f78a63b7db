"""Messages to bytes and back: msgpack over ZeroMQ, JSON for phones. Bad bytes raise only MessageError."""

from collections.abc import Callable
from typing import TypeVar

import msgspec

from anywheel_protocol.errors import MessageError
from anywheel_protocol.messages import MAX_MESSAGE_BYTES, Command, Reply, Request, Snapshot
from anywheel_protocol.phone_messages import Discover, FromPhone, ToPhone
from anywheel_protocol.vehicle_messages import Vehicle, Vehicles, WatchVehicles

T = TypeVar("T")


def _guarded(decode: Callable[[bytes], T], max_bytes: int | None = None) -> Callable[[bytes], T]:
    def guarded(data: bytes) -> T:
        if max_bytes is not None and len(data) > max_bytes:
            raise MessageError(f"the message is over {max_bytes} bytes")
        try:
            return decode(data)
        except (msgspec.DecodeError, ValueError, TypeError, OverflowError, RecursionError) as error:
            raise MessageError(str(error)) from None

    return guarded


class Envelope(msgspec.Struct):
    """Enough of a request to tell whose it is, when the rest is invalid."""

    type: str = ""
    kind: str = ""
    id: str | int = ""


encode = msgspec.msgpack.Encoder().encode
encode_into = msgspec.msgpack.Encoder().encode_into
encode_json = msgspec.json.Encoder().encode

decode_snapshot = _guarded(msgspec.msgpack.Decoder(Snapshot).decode)
decode_vehicles = _guarded(msgspec.msgpack.Decoder(Vehicles).decode)
decode_reply = _guarded(msgspec.msgpack.Decoder(Reply).decode)
decode_envelope = _guarded(msgspec.msgpack.Decoder(Envelope).decode)
decode_request: Callable[[bytes], Request | Vehicle | WatchVehicles] = _guarded(
    msgspec.msgpack.Decoder(Request | Vehicle | WatchVehicles).decode, MAX_MESSAGE_BYTES
)
decode_json_command = _guarded(msgspec.json.Decoder(Command).decode, MAX_MESSAGE_BYTES)
decode_from_phone: Callable[[bytes], FromPhone] = _guarded(
    msgspec.json.Decoder(FromPhone).decode, MAX_MESSAGE_BYTES
)
decode_discover = _guarded(msgspec.json.Decoder(Discover).decode, MAX_MESSAGE_BYTES)
decode_to_phone: Callable[[bytes], ToPhone] = _guarded(msgspec.json.Decoder(ToPhone).decode)
