"""Firefox, which Playwright cannot drive, through Mozilla's Marionette client."""

import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest

_PREFERENCES = {
    "marionette.port": 0,
    # With no name to resolve and no proxy, it reaches only the addresses that a test gives it.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    # Fewer processes start sooner.
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
}
_LONGEST_WAIT = 60


@contextmanager
def firefox(profile):
    """Yields a Marionette session, in which looking for an element waits for it."""
    executable = shutil.which("firefox-esr") or shutil.which("firefox")
    if executable is None:
        pytest.skip("this test needs Firefox on the PATH")
    from marionette_driver.marionette import Marionette

    profile.mkdir()
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [executable, "--headless", "--marionette", "--no-remote", "--profile", profile]
    environment = os.environ | {"HOME": str(profile), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
    with subprocess.Popen(command, env=environment) as process:
        try:
            session = Marionette("127.0.0.1", port=_port_of(process, profile))
            session.start_session()
            session.timeout.implicit = _LONGEST_WAIT
            yield session
            session.delete_session()
        finally:
            process.kill()


def _port_of(process, profile):
    path, deadline = profile / "MarionetteActivePort", time.monotonic() + _LONGEST_WAIT
    while not (path.exists() and path.read_text()):
        assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start"
        time.sleep(0.05)
    return int(path.read_text())
