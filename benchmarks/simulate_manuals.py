"""Makes a recorded web of three technical manuals: simulate_manuals.py DOC_FOLDER OUT_FOLDER.

DOC_FOLDER is usr/share/doc with Debian's postgresql-doc-15, python3.11-doc and python-django-doc in it.
A page's labels are its own name and those of the chapters above it, as its "up" links give them.
"""

import os
import re
import sys
from pathlib import Path

MANUALS = {"127.1.3.1": "postgresql-doc-15", "127.1.3.2": "python3.11", "127.1.3.3": "python-django-doc"}
UP = re.compile(r'<a (?=[^>]*accesskey="u")[^>]*href="([^"#]+)', re.IGNORECASE)
OUTSIDE = re.compile(r'href="(?:https?:|file:|/)[^"]*"')


def chapters(page: Path, root: Path) -> list[str]:
    names: list[str] = []
    while page.is_file() and (name := page.relative_to(root).with_suffix("").as_posix()) not in names:
        names.append(name)
        if up := UP.search(page.read_text("utf-8")):
            page = Path(os.path.normpath(page.parent / up[1]))
    return names


def main(docs: Path, out: Path) -> None:
    (out / "pages").mkdir(parents=True, exist_ok=True)
    rows: list[str] = []
    for host, package in MANUALS.items():
        root = docs / package / "html"
        for page in sorted([*root.rglob("*.html"), *root.glob("searchindex.js")]):
            file = f"pages/{len(rows)}.html"
            (out / file).write_text(OUTSIDE.sub("", page.read_text("utf-8")), "utf-8")
            rows.append(
                f"http://{host}:00000/{page.relative_to(root).as_posix()}\t{file}\t{'|'.join(chapters(page, root))}"
            )
    (out / "pages.tsv").write_text("\n".join(["url\tfile\tlabels", *rows, ""]), "utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
