"""A folder of crawls for callers who are not trusted: their arguments, forms and tokens."""
