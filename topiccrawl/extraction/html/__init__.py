"""Extracts the links, headline and body of a web page."""
