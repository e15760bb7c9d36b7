"""Rendering pages in a browser, which has no network but the crawler's downloader."""
