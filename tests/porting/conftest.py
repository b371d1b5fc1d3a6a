import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parent))  # for porting_models


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def keras2():
    return __import__("tf_keras")


@pytest.fixture(scope="session")
def keras3():
    return __import__("keras")
