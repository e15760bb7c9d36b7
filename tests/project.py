"""The checkout, and environments that do not see it."""

import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).parents[1]


def environment_without_the_package(folder):
    """A Python with this one's libraries. It skips their .pth files, and so the editable install of the checkout."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/python*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin" / "python"
