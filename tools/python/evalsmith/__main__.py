"""The `evalsmith` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler would only run once the command had returned.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main([sys.executable, "-m", "evalsmith"], sys.argv)


if __name__ == "__main__":
    sys.argv[0] = "evalsmith"
    sys.exit(main())
