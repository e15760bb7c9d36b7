"""What can be done with a crawl. Python programs, the command, the web app and the MCP server all call this."""
