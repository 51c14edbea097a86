"""How much pullbook takes on. All are far above real use; docs/limits.md explains them."""

FILE_BYTES = 256 * 2**20
# An archive may expand to this many times its size, and always to the floor.
EXPANSION_RATIO = 500
EXPANSION_FLOOR_BYTES = 256 * 2**20
ARCHIVE_DEPTH = 3
JSON_DEPTH = 200
JSON_VALUES = 10_000_000

COMMENT_CHARACTERS = 262_144
COMMENT_STEPS = 40_000
COMMENT_NESTING = 60
COMMENT_TABLE_CELLS = 10_000
HIGHLIGHT_CHARACTERS = 8_000
HIGHLIGHT_LINE = 400

PAGES_SITE_BYTES = 10**9
