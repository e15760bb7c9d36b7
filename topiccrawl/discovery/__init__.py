"""Pages that no link shows: search engines, sitemaps and feeds."""
