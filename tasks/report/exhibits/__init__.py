"""A page's charts and tables as files. They are read from the page, so the two cannot differ."""
