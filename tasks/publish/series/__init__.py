"""A tracker: one site for the runs of a study, with what moved between them."""
