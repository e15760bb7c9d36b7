"""The checkout, and environments that do not see it."""

import shutil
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


def copy_of_the_checkout(folder):
    """What a build needs, in a place where it may leave its files."""
    copy = folder / "checkout"
    shutil.copytree(ROOT / "topiccrawl", copy / "topiccrawl", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "setup.py", "scrapy.cfg", "README.md"):
        shutil.copy(ROOT / name, copy)
    return copy
