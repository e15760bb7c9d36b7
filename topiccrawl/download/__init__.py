"""HTTP through Scrapy: requests, responses, failures and TLS."""
