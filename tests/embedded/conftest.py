import shutil

import pytest

from ari import embedded


@pytest.fixture(params=["nats", "postgres"])
def name(request):
    return request.param


@pytest.fixture(scope="session")
def blank_database(tmp_path_factory):
    """Copying this is several times quicker than initdb."""
    home = tmp_path_factory.mktemp("blank")
    with embedded.postgres(home):
        pass
    yield home / "postgres"
    shutil.rmtree(home)


@pytest.fixture
def home(tmp_path, blank_database, request):
    home = tmp_path / "home"
    if "name" not in request.fixturenames or request.getfixturevalue("name") == "postgres":
        shutil.copytree(blank_database, home / "postgres")
    yield home
    for name in ("nats", "postgres"):
        if embedded.pid(home, name):  # A failed test's orphan: adopting it stops it.
            embedded.restart(home, name)
    shutil.rmtree(tmp_path)
