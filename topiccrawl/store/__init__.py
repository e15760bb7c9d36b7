"""A crawl's SQLite file."""
