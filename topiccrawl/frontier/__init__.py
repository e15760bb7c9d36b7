"""Which URL is fetched next, and the record of all that were met."""
