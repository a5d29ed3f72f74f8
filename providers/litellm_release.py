"""What to tell a user whose LiteLLM is one that panelist cannot work with."""

from importlib.metadata import version

# The release in constraints.txt.
TESTED_RELEASE = "1.114.2"


def incompatible_litellm(cause: str) -> str:
    return (
        f"panelist cannot record the requests of LiteLLM {version('litellm')} ({cause}). "
        f"Nothing was sent. Upgrade panelist, or type: pip install litellm=={TESTED_RELEASE}"
    )
