import pytest

from tests.permits.heron import Heron


@pytest.fixture
def heron(rig):
    return Heron(rig)
