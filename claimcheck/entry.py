"""The `claimcheck` command. `hook` is dispatched before click loads, which would cost five Python start-ups."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["hook"] and "--help" not in sys.argv:
        from claimcheck.client import main as run
    else:
        from claimcheck.cli.main import main as run
    run()
