"""What this machine is called on its network."""

import ipaddress
import socket
from collections.abc import Iterable


def own_addresses() -> list[str]:
    import ifaddr

    return [ip.ip if isinstance(ip.ip, str) else ip.ip[0] for adapter in ifaddr.get_adapters() for ip in adapter.ips]


def lan_address() -> str | None:
    """The likeliest address for a tablet to use: home routers hand out 192.168.x.x, and containers take 172.x."""
    addresses = map(ipaddress.ip_address, own_addresses())
    usable = [str(one) for one in addresses if one.version == 4 and not (one.is_loopback or one.is_link_local)]
    return min(usable, key=lambda one: (not one.startswith("192.168."), one.startswith("172.")), default=None)


def local_name() -> str:
    """This machine's mDNS name, such as castle.local. It stays the same when the IP address changes."""
    return f"{socket.gethostname().partition('.')[0].lower()}.local"


def is_own_host(host: str, allowed: Iterable[str]) -> bool:
    """Whether a request's Host names this machine. Another name may be a foreign site's, by DNS rebinding."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        name = local_name()
        return host in ("localhost", socket.gethostname().lower(), name, name.removesuffix(".local"), *allowed)
    return address.is_loopback or address.is_unspecified or host in allowed or str(address) in own_addresses()
