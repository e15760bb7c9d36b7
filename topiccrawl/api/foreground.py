"""Runs a crawl in this process, as the command does."""

import sys
from collections.abc import Mapping, Sequence

from topiccrawl.errors import ArgumentError
from topiccrawl.options import Options


def run_crawl(given: Mapping[str, str], settings: Sequence[str], output: str | None = None) -> int:
    """Runs the spider in this process, and returns its exit status. `settings` are `NAME=VALUE`."""
    Options.parse(given)  # A mistake is told at once, before Scrapy loads.
    from scrapy.exceptions import UsageError
    from scrapy.utils.conf import feed_process_params_from_cli

    from topiccrawl.runner import crawl_here, own_settings

    all_settings = own_settings(dict(setting.split("=", 1) for setting in settings))
    if output:
        try:
            all_settings.set(
                "FEEDS", feed_process_params_from_cli(all_settings, [], overwrite_output=[output]), "cmdline"
            )
        except UsageError as mistake:
            raise ArgumentError({"--output": str(mistake)}) from None
    if sys.stderr.isatty():
        all_settings["EXTENSIONS"]["topiccrawl.extensions.progress_bar.ProgressBar"] = 1
        all_settings.setdict({"LOGSTATS_INTERVAL": 0, "LOG_DATEFORMAT": "%H:%M:%S"})
    error = crawl_here(given, all_settings)
    return error.exit_status if error else 0
