"""The address that a request asked for."""

from urllib.parse import quote, urlencode

from fastapi import Request


def own_path(request: Request) -> str:
    """The path, quoted. It starts with one slash, since a browser reads what follows two as a host."""
    return "/" + quote(request.scope["path"].lstrip("/"))


def address_without(request: Request, parameter: str) -> str:
    """The path and the query, less one parameter."""
    query = urlencode([(name, value) for name, value in request.query_params.multi_items() if name != parameter])
    return f"{own_path(request)}{'?' * bool(query)}{query}"
