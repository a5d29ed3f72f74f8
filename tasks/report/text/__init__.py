"""Words, numbers and dates in the language of a page."""
