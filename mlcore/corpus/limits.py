"""How large input may be. Each limit is far above real use; docs/formats.md lists them."""

MAX_FILE_BYTES = 2 * 1024**3
# One line, one JSON record, or the rows of one utterance.
MAX_RECORD_CHARACTERS = 4_000_000
MAX_UTTERANCE_CHARACTERS = 100_000
MAX_COLUMNS = 1000
MAX_JSON_DEPTH = 100
MAX_TYPE_CHARACTERS = 100
# In a project, and so in a file.
MAX_TYPES = 200
