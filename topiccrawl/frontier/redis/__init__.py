"""The frontier that many workers share."""
