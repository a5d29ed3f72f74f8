from types import SimpleNamespace

import pytest

from panelist.api import server_process
from panelist.schemas.errors import InputError


def test_windows_is_refused_before_a_server_starts(monkeypatch):
    monkeypatch.setattr(server_process, "os", SimpleNamespace(name="nt"))
    with pytest.raises(InputError, match="does not run on Windows"):
        server_process.start("embedded", None, None, {})
