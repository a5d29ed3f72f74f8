"""Sizes past which input is refused at once. Each is far above real use."""

MEGABYTE = 1 << 20

STUDY_FILE_BYTES = 20 * MEGABYTE
ITEM_FILE_BYTES = 50 * MEGABYTE
UNPACKED_WORKBOOK_BYTES = 1000 * MEGABYTE
LOG_BYTES = 1000 * MEGABYTE
ROW_CHARACTERS = 10_000_000
NESTING = 30
ALIASES = 10_000
# These two count an alias as often as it is used.
YAML_VALUES = 1_000_000
YAML_CHARACTERS = 50_000_000
ITEMS = 100_000
OPTIONS = 2001
CONDITIONS = 100_000
PLANNED_SAMPLES = 100_000_000
TEMPLATE_CHARACTERS = 100_000
TEMPLATE_EXPRESSIONS = 500
TEMPLATE_LOOP_STEPS = 2001
PROMPT_CHARACTERS = 2_000_000
# The text that is held at once while a table is written or read.
BATCH_BYTES = 4 * MEGABYTE
# Static hosts refuse a larger file, so a bundle that would have one is packed.
BUNDLE_FILE_BYTES = 25_000_000
# What `verify` fetches from a web address.
MANIFEST_BYTES = 20 * MEGABYTE
DOWNLOAD_BYTES = 5000 * MEGABYTE
DOWNLOAD_FILES = 50_000
# Reading stops here, so that a wholly wrong file of a million rows is refused quickly.
PROBLEMS = 1000
