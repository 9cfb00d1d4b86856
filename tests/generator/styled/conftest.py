import pytest

from generator.styled.manner import Rehearsed
from repertoire.style import Style


@pytest.fixture(scope="session")
def folk():
    return Rehearsed(Style.load("folk"))
