"""The topic, the page scorers and the ranking of links."""
