"""The command, with Parquet and every store that fsspec has."""

import signal
import sys

from ._files import Files
from ._load import core

if __name__ == "__main__":
    # The core then ends on Ctrl-C as the native program does, and leaves no partial output.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(core.run_command(sys.argv[1:], Files()))
