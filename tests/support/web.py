"""The real `claimcheck serve --http` on a free loopback port."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

import httpx2

from support.service import wait_until


@contextmanager
def api_server(folder, **variables):
    """Gives a client for a server whose home and project are `folder`. It must stop cleanly, with no traceback."""
    inherited = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    own = {"HOME": str(folder), "CLAIMCHECK_STATE_DIR": str(folder / "state"), "CLAIMCHECK_NO_SERVICE": "1"}
    log = folder / "server.log"
    with log.open("w") as output:
        command = [sys.executable, "-P", "-m", "claimcheck", "serve", "--http", "0"]
        process = subprocess.Popen(command, cwd=folder, env=inherited | own | variables, stderr=output)
    try:
        wait_until(lambda: process.poll() is not None or re.search(r"API is at .*\n", log.read_text()), seconds=120)
        assert process.poll() is None, log.read_text()
        with httpx2.Client(
            base_url=re.search(r"API is at (.*)", log.read_text())[1], timeout=60, trust_env=False
        ) as client:
            yield client
    finally:
        process.terminate()
        process.wait(30)
    assert process.returncode == 0 and "Traceback" not in log.read_text(), log.read_text()
