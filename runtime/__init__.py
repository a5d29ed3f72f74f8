"""Process helpers that know nothing of studies: imports, event loops and output streams."""
