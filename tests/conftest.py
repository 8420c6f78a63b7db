import os
from collections.abc import Iterator

import pytest
from hypothesis import HealthCheck, settings

from anywheel_protocol import Client
from tests.rigs.processes import Hub, wait_for_seat

os.environ["ANYWHEEL_LANG"] = "en"  # the tests read messages, whatever the language of this computer

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture
def hub() -> Iterator[Hub]:
    """A running hub with the default settings."""
    with Hub() as running:
        yield running


@pytest.fixture
def client(hub: Hub) -> Iterator[Client]:
    """A client that has heard from that hub."""
    with Client(hub.address) as connected:
        wait_for_seat(connected)
        yield connected
