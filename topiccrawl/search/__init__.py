"""Queries, filters and snippets over a crawl's documents."""
