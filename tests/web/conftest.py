import pytest

from support.web import api_server


@pytest.fixture(scope="session")
def api(tmp_path_factory):
    with api_server(tmp_path_factory.mktemp("api")) as client:
        yield client
