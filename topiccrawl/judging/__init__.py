"""A page's fate, for a crawl, a replay, a mark and a rescore."""
