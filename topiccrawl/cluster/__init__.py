"""The collector, and the commands on a job that many workers share."""
