import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parent))  # for keras_models


@pytest.fixture(scope="session")
def keras3():
    import keras

    return keras


@pytest.fixture(scope="session", params=["keras", "tf_keras"])
def any_keras(request):
    return __import__(request.param)
