"""A small fictional news site, served on loopback to try the crawler on."""
