"""A crawl's counts, what a refresh revisits, and what it has found."""
