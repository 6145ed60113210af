"""A Botzone bot made by evalsmith. The engine is the library in data/, which reads and answers by itself."""

import ctypes
import os
import sys

NAME = "@LIBRARY@"


def main() -> int:
    folders = ["data", os.path.join(os.path.dirname(os.path.abspath(__file__)), "data")]
    for folder in folders:
        path = os.path.abspath(os.path.join(folder, NAME))
        if os.path.exists(path):
            return int(ctypes.CDLL(path).evalsmith_play())
    sys.stderr.write("data/" + NAME + " is missing; upload it under Manage Storage\n")
    return 1


if __name__ == "__main__":
    sys.exit(main())
