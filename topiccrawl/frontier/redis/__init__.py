"""The back end that many workers share: a job on Redis."""
