import functools
import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from hermes import LATER, OWNER, Home
from stand_in import StandIn

ON_0_19_TOO = ("test_chat.py", "test_resolution.py")


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="run each test on every release, and the slowest ones too")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--thorough"):
        items[:] = filter(fits_the_usual_time, items)


def fits_the_usual_time(item):
    """Every release is held against what it sends. Other tests that take several get the newest."""
    if item.get_closest_marker("thorough"):
        return False
    if item.path.name == "test_wire.py" or not hasattr(item, "callspec"):
        return True
    skipped = LATER[:-1] if item.path.name in ON_0_19_TOO else ("0.19.0", *LATER[:-1])
    return not any(value in skipped for value in item.callspec.params.values())


@pytest.fixture(scope="session")
def server():
    return StandIn()


@pytest.fixture(scope="session")
def built_by(tmp_path_factory, server):
    """The home that a release has lived in. Tests work on copies."""
    return functools.cache(lambda release: Home.lived_in(tmp_path_factory.mktemp("original") / "home", server, release))


@pytest.fixture(scope="session")
def original(built_by):
    return built_by("0.19.0")


@pytest.fixture
def home(original, tmp_path):
    return original.copy(tmp_path / "home")


@pytest.fixture(params=LATER)
def later(request, built_by, tmp_path):
    return built_by(request.param).copy(tmp_path / "home")


@pytest.fixture(params=["0.19.0", *LATER])
def current(request, built_by, tmp_path):
    """A home of each release that people run today."""
    return built_by(request.param).copy(tmp_path / "home")


@pytest.fixture
def bare(tmp_path, server):
    """A home in which Hermes has never run."""
    (tmp_path / "home").mkdir()
    return Home(tmp_path / "home", server)


@pytest.fixture
def owned(server):
    """A bare home of another user's, at a place that this user can reach."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        home = Home(Path(folder, "home"), server)
        home.path.mkdir()
        os.chown(home.path, OWNER, OWNER)
        yield home


@pytest.fixture
def mount():
    """Mounts last for one test, in the namespace that offline.sh made."""
    targets = []

    def add(*arguments):
        subprocess.run(["mount", *arguments], check=True)
        targets.append(arguments[-1])

    yield add
    for target in reversed(targets):
        subprocess.run(["umount", "--lazy", target], check=False)
