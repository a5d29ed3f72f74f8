"""Rules that span several keys of a study. Each gives the keys that break it, and why."""
