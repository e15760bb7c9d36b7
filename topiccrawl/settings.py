"""The Scrapy project's settings. The add-on holds the crawler's defaults."""

BOT_NAME = "topiccrawl"
SPIDER_MODULES = ["topiccrawl.spiders"]
COMMANDS_MODULE = "topiccrawl.commands"
ADDONS = {"topiccrawl.addon.Addon": 100}
