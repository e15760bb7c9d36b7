"""Jobs on a stored crawl."""
