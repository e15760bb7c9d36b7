"""The back end of a crawl in one process: its SQLite file."""
