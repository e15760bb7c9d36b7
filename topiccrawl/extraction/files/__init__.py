"""From an attachment to its title and text."""
