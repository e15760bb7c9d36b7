"""The queue of URLs, on SQLite and on Redis, with the job state and the shared counters beside it."""
