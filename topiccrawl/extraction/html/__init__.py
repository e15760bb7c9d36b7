"""From a web page to its links, headline and body."""
