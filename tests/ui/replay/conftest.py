from urllib.parse import urlencode

import pytest

from mesa_hunch.ui import Replay


@pytest.fixture
def replay(visit, tmp_path_factory):
    def open_replay(*folders, **place):
        path = Replay(*folders).save(tmp_path_factory.mktemp("page") / "page.html")
        page = visit(f"{path.as_uri()}#{urlencode(place)}")
        page.wait_for_selector("body[data-step]")
        return page

    return open_replay
