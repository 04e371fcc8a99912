"""The address guard: strangers choose URLs, and must not reach the operator's own network."""

import socket
from collections.abc import Callable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from aiohttp import AddrInfoType
from yarl import URL

from indexer.network.errors import Blocked

Address = IPv4Address | IPv6Address

REFUSAL = "not a public address"

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Not public, though some supported Pythons call them global.
_SPECIAL = tuple(
    ip_network(network)
    for network in (
        "192.0.0.0/24",  # protocol assignments
        "192.88.99.0/24",  # 6to4 relays
        "168.63.129.16/32",  # Azure's host agent
        "2001::/23",  # protocol assignments, Teredo among them
        "2002::/16",  # 6to4
        "3fff::/20",  # documentation
    )
)


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address in _NAT64:  # how a machine with only IPv6 reaches IPv4 hosts
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in _GLOBAL_UNICAST:  # which leaves out the mapped forms of IPv4
            return False
    special = any(address in network for network in _SPECIAL)
    return address.is_global and not address.is_multicast and not special


@dataclass(frozen=True)
class Guard:
    schemes: tuple[str, ...]
    admits: Callable[[Address], bool]

    def check_url(self, url: URL) -> None:
        if url.scheme not in self.schemes or not url.raw_host or "@" in url.raw_authority:
            wanted = " or ".join(self.schemes)
            raise Blocked(f"{str(url)[:100]!r} is not a plain {wanted} URL")

    def open_socket(self, target: AddrInfoType) -> socket.socket:
        """Judges the very address about to be dialled, so no DNS answer or spelling slips by."""
        family, kind, protocol, _, (host, *_) = target
        try:
            admitted = self.admits(ip_address(host))
        except ValueError:  # such as 0x7f.1, which the system would read as an address
            admitted = False
        if not admitted:
            raise OSError(REFUSAL)
        return socket.socket(family, kind, protocol)


PUBLIC_ONLY = Guard(("https",), is_public)
ANYWHERE = Guard(("https", "http"), lambda _: True)
