"""What the Scrapy components need to know about HTTP."""
