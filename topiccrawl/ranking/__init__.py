"""Which link is fetched next."""
