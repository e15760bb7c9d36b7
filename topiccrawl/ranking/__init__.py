"""Decides which link is fetched next."""
