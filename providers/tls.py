"""Which certificate authorities are trusted when a provider is called."""

import os
import ssl
import sys
from pathlib import Path

import certifi
import truststore

_LITELLM_VARIABLES = ("SSL_VERIFY", "SSL_SECURITY_LEVEL", "SSL_ECDH_CURVE", "LITELLM_SSL_CIPHERS")
_BUNDLE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
# LiteLLM offers these beside Python's own, for older servers.
_OLDER_CIPHERS = ("AES256-GCM-SHA384", "AES128-GCM-SHA256")


def tls_settings() -> ssl.SSLContext | bool:
    """Trusts the system's store, and the bundles that the environment names or else certifi's.

    A user who has changed LiteLLM's own TLS settings gets exactly those.
    """
    if _is_set_in_litellm():
        from .request_capture import get_ssl_configuration

        settings = get_ssl_configuration()
        return (
            ssl.create_default_context(cafile=settings) if isinstance(settings, str) else settings
        )
    # On Linux, truststore would read OpenSSL's own store again for each connection, at 30 ms each.
    context = (
        truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if sys.platform == "darwin"
        else ssl.create_default_context()
    )
    named = {path for name in _BUNDLE_VARIABLES if Path(path := os.getenv(name, "")).is_file()}
    is_replaced = os.getenv("SSL_CERT_FILE") in named
    for bundle in named if is_replaced else {*named, certifi.where()}:
        context.load_verify_locations(bundle)
    context.set_ciphers(
        ":".join([*(one["name"] for one in context.get_ciphers()), *_OLDER_CIPHERS])
    )
    return context


def _is_set_in_litellm() -> bool:
    if any(name in os.environ for name in _LITELLM_VARIABLES):
        return True
    litellm = sys.modules.get("litellm")
    return litellm is not None and bool(
        litellm.ssl_verify is not True or litellm.ssl_security_level or litellm.ssl_ecdh_curve
    )
