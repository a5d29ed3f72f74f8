"""One Great Expectations suite for each stage. They test the instrument, not the opinions."""
