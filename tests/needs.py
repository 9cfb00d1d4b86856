"""What some tests need from the machine. They skip without it, except in CI, where a skip fails."""

import ctypes.util
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
PROGRAM = [sys.executable, "-P", "-m", "gallery"]


def shared(relative):
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"needs the test data in ../shared/{relative}")
    return path


def program(name):
    return shutil.which(name) or pytest.skip(f"needs the program {name}")


def library(name):
    return ctypes.util.find_library(name) or pytest.skip(f"needs the library lib{name}")


def command(*arguments, **options):
    """Run melody-triangle to its end."""
    line = [*PROGRAM, *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, timeout=200, **options)
