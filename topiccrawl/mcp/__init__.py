"""The MCP server, through which an AI agent starts, follows and searches crawls."""
