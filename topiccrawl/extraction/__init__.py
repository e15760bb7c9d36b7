"""From the text of a response to its links, headline, body, date and summary."""
