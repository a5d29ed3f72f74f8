"""Decides where a grading page listens, and at which addresses it answers."""

import os
import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlsplit

from ....schemas.errors import InputError
from ....schemas.phrases import quoted

LOOPBACK = "127.0.0.1"
_EVERY_INTERFACE = ("0.0.0.0", "::")
_DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class PublicUrl:
    """The address of a proxy or tunnel that leads to the page, as a browser spells it."""

    scheme: str
    authority: str
    path: str

    @classmethod
    def parse(cls, url: str) -> "PublicUrl":
        with suppress(ValueError):
            parts = urlsplit(url.strip())
            name = (parts.hostname or "").encode("idna").decode()
            is_plain = not (parts.query or parts.fragment or "@" in parts.netloc)
            if parts.scheme in _DEFAULT_PORTS and re.fullmatch(r"[\w.:-]+", name) and is_plain:
                path = unquote(parts.path).rstrip("/")
                return cls(parts.scheme, _authority(name, parts.port, parts.scheme), path)
        cause = (
            f"{quoted(url)} is not an address such as https://example.org/grading. "
            "It needs http:// or https:// and a host, and takes no password, ? or #"
        )
        raise InputError.at("", "--public-url", cause)

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"


@dataclass(frozen=True)
class PageAddress:
    host: str
    port: int
    public: PublicUrl | None = None

    @property
    def direct(self) -> str:
        """The address that needs no proxy."""
        return f"http://{_authority(self._name, self.port)}"

    @property
    def base(self) -> str:
        """The start of the person's link."""
        return self.public.origin + quote(self.public.path) if self.public else self.direct

    @property
    def is_unencrypted(self) -> bool:
        """Whether the link may cross a network as plain HTTP."""
        is_opened = self.host not in (LOOPBACK, "localhost")
        return is_opened or (self.public is not None and self.public.scheme == "http")

    def origins(self, host_header: str, reached_at: str) -> set[str]:
        """Returns the origins that are accepted with this Host header; none if it is foreign.

        `reached_at` is the IP address at which the connection came in.
        """
        names = (self._name, "localhost", reached_at)
        public = {self.public.origin} if self.public else set()
        if host_header in {_authority(name, self.port) for name in names}:
            return {f"http://{host_header}", *public}
        if self.public:
            # A proxy may pass the name on without its port, or with the default one.
            name = re.sub(r":\d+$", "", self.public.authority)
            usual = f"{name}:{_DEFAULT_PORTS[self.public.scheme]}"
            if host_header in (self.public.authority, name, usual):
                return public
        return set()

    @property
    def _name(self) -> str:
        return (socket.gethostname() if self.host in _EVERY_INTERFACE else self.host).lower()


def listen(host: str, port: int, usual_port: int) -> socket.socket:
    """Opens the socket. Port 0 means the usual port if it is free, or else any."""
    if not host.strip():  # to a socket, that would be every interface
        raise InputError.at("", "--host", "is empty. Give an address, or leave it out")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, 0), family=family).close()
    except (OSError, TypeError, UnicodeError):
        cause = (
            f"{quoted(host)} is not an address of this machine. Give a name or an IP address, "
            "without http:// or a port. For a proxy's address, use --public-url"
        )
        raise InputError.at("", "--host", cause) from None
    try:
        return socket.create_server((host, port or usual_port), family=family)
    except OSError as error:
        if not port:
            return socket.create_server((host, 0), family=family)
        why = os.strerror(error.errno or 0)
        cause = f"{port} cannot be used ({why}). Choose another, or leave it out"
        raise InputError.at("", "--port", cause) from None


def _authority(name: str, port: int | None, scheme: str = "http") -> str:
    host = f"[{name}]" if ":" in name else name
    return host if port in (None, _DEFAULT_PORTS[scheme]) else f"{host}:{port}"
