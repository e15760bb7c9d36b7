"""Extracts the links, headline, body, date and summary from a response."""
