"""How much the network may cost us. Each limit is well above honest use."""

MIB = 1024 * 1024

# One request
REQUEST_SECONDS = 15.0  # from its turn at the host to its last byte
MAX_REDIRECTS = 3
MAX_ANSWER_BYTES = MIB  # after decompression
MAX_PAGE_BYTES = 4 * MIB  # a page of records; a larger one is asked for again in smaller pages

# One host
PER_HOST = 8  # requests in flight
DEFAULT_REST_SECONDS = 5.0  # after a 429 that names no time
MAX_REST_SECONDS = 3600.0
TIMEOUTS_BEFORE_REST = 8  # in a row
STALLED_REST_SECONDS = 30.0

# One listing of one repo
MAX_LISTED_RECORDS = 100_000
MAX_LISTED_BYTES = 256 * MIB
MAX_LISTED_PAGES = 5_000
MAX_EMPTY_PAGES = 20
LISTING_SECONDS = 900.0

# One record or event
MAX_FRAME_BYTES = 2 * MIB
MAX_NESTING = 32
MAX_CLOCK_SKEW_SECONDS = 600  # how far ahead a rev or an event's time may be
