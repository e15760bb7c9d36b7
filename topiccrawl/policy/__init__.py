"""What may be requested, and when: scope, robots.txt, politeness, retries, traps and networks."""
