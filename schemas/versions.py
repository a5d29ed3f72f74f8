"""Numbers the release, and the version of everything that is stored."""

RELEASE = "0.3.0"
PROTOCOL_FORMAT = 1
HOME_FORMAT = 1
BUNDLE_FORMAT = 1
# Raise it whenever the parser or a view would give a stored run other figures.
METHOD_VERSION = 3
# Every method that was released still gives its own figures.
METHODS = tuple(range(1, METHOD_VERSION + 1))
