"""Sets the sizes above which input is rejected at once. Each is far above real use."""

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
# What `verify` takes. A ratio is to the size of the bundle's files, and comes on top.
MANIFEST_BYTES = 20 * MEGABYTE
BUNDLE_BYTES = 5000 * MEGABYTE
BUNDLE_FILES = 50_000
BUNDLE_DEPTH = 4
UNPACKED_BYTES, UNPACKED_RATIO = 100 * MEGABYTE, 100
VERIFY_MEMORY_BYTES, VERIFY_MEMORY_RATIO = 900 * MEGABYTE, 20
VERIFY_SECONDS, VERIFY_SECONDS_PER_MEGABYTE = 30, 15
# No row of `data/samples.csv` is shorter.
SHORTEST_SAMPLE_BYTES = 30
# A host may take a minute for each file, and beyond that must send this much each second.
DOWNLOAD_SECONDS, DOWNLOAD_BYTES_PER_SECOND = 60, 10_000
# Reading stops here, so that a wholly wrong file of a million rows is refused quickly.
PROBLEMS = 1000
# The size of a free number. Up to it, a double holds every whole number.
NUMBER = 10**15
# Searches in one call, where the provider takes such a limit.
SEARCHES = 5
# Runs in one tracker.
SERIES_RUNS = 5_000
