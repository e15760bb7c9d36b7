"""`python -m topiccrawl`."""

import sys

from topiccrawl.cli import main

if __name__ == "__main__":
    sys.exit(main())
