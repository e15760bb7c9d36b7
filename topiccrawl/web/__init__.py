"""The web app: pages and a JSON API over a folder of crawls."""
