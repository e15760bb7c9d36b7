"""The bands of priority, from first to last. A link's own priority is a log-odds, which lies near 0."""

from topiccrawl.records import SOURCE_ROLES, Role

CHARGED_FIRST = 1e8  # added for a URL that has its place in the budget already, such as a retry
# A URL that is met in two roles keeps the higher one.
ROLE_PRIORITY = {Role.EXAMPLE: 3e6, Role.SEED: 2e6, Role.HIT: 1.5e6, Role.PART: 1e6, Role.NEW: 0.0, Role.LINK: 0.0}
ROLE_PRIORITY[Role.ATTACHMENT] = 9.5e5
ROLE_PRIORITY |= dict.fromkeys(SOURCE_ROLES, 4e5)  # while they are sure to pay; then they are ranked as links are
# A revisit adds the log-odds that it shows news. An announced one is of a page that the site says has changed.
REVISIT_SEEDS, REVISIT_ANNOUNCED, REVISIT_LIKELY = 9e5, 8e5, 7e5
# A redirect within a host is followed next: its page was chosen already, or it shows that the host diverts every page.
REDIRECT = 5e5
LINK_RANKS = 1e4  # within this distance of 0, a URL may wait for better ones that are in flight
REVISIT_LATER = -1e3  # after the new links
