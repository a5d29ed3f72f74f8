"""How providers' certificates are checked: as LiteLLM does, so that its variables hold."""

import os
import ssl
import sys
from pathlib import Path

import certifi

from ..runtime.libraries import is_own_process

_LEFT_TO_LITELLM = ("SSL_VERIFY", "SSL_SECURITY_LEVEL", "SSL_ECDH_CURVE", "LITELLM_SSL_CIPHERS")
# LiteLLM offers these beside Python's own, for older servers.
_OLDER_CIPHERS = ("AES256-GCM-SHA384", "AES128-GCM-SHA256")


def tls_settings() -> ssl.SSLContext | bool:
    """Imports LiteLLM only if the user has set more than a file of certificates."""
    may_be_configured = "litellm" in sys.modules and not is_own_process()
    if may_be_configured or any(name in os.environ for name in _LEFT_TO_LITELLM):
        from .request_capture import get_ssl_configuration

        settings = get_ssl_configuration()
        return (
            ssl.create_default_context(cafile=settings) if isinstance(settings, str) else settings
        )
    named = Path(os.environ.get("SSL_CERT_FILE", ""))
    context = ssl.create_default_context(cafile=named if named.is_file() else certifi.where())
    context.set_ciphers(
        ":".join([*(one["name"] for one in context.get_ciphers()), *_OLDER_CIPHERS])
    )
    return context
