"""Finds URLs by other means than links: search engines, sitemaps and feeds."""
