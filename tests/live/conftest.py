import subprocess

import pytest
from hermes import Home
from stand_in import StandIn


@pytest.fixture(scope="session")
def server():
    return StandIn()


@pytest.fixture(scope="session")
def original(tmp_path_factory, server):
    return Home.lived_in(tmp_path_factory.mktemp("original") / "home", server)


@pytest.fixture
def home(original, tmp_path):
    return original.copy(tmp_path / "home")


@pytest.fixture
def bare(tmp_path, server):
    """A home in which Hermes has never run."""
    (tmp_path / "home").mkdir()
    return Home(tmp_path / "home", server)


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
