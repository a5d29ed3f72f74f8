"""Says what to do about a release of LiteLLM whose requests cannot be recorded."""

from importlib.metadata import version

# The release in constraints.txt.
TESTED_RELEASE = "1.114.2"


def incompatible_litellm(cause: str) -> str:
    return (
        f"panelist cannot record the requests of LiteLLM {version('litellm')} ({cause}). "
        f"Nothing was sent. Upgrade panelist, or type: pip install litellm=={TESTED_RELEASE}"
    )
