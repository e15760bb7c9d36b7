"""One run of a crawl: its rules from lease to outcome, without Scrapy."""
