"""The media types of the files that the app sends. They do not depend on the system's own table.

On Windows that table is the registry, where `.js` is often `text/plain`; under `nosniff` a browser then runs no script.
"""

import os
from pathlib import Path
from typing import Any

from fastapi import Response
from fastapi.staticfiles import StaticFiles

_BY_SUFFIX = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".zip": "application/zip",
    ".csv": "text/csv; charset=utf-8",
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def media_type_of_file(path: str | os.PathLike[str]) -> str:
    """The type that a file's extension stands for."""
    return _BY_SUFFIX.get(Path(path).suffix, "application/octet-stream")


class TypedStaticFiles(StaticFiles):
    """Serves files under `media_type_of_file`."""

    def file_response(self, full_path: str | os.PathLike[str], *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(full_path, *args, **kwargs)
        response.headers["Content-Type"] = media_type_of_file(full_path)
        return response
