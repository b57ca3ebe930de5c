"""One HTTP POST. It uses http.client, since urllib follows redirects and takes a proxy from the environment."""

import base64
import http.client
import os
import socket
import ssl
from contextlib import closing, suppress
from urllib.parse import unquote_to_bytes, urlsplit

from battlekeep_hub.language.text import tr

MAX_REPLY_BYTES = 16 * 1024


class PostFailed(Exception):
    """Its text is a sentence that holds nothing of the URL or of the reply."""


def host_and_port(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    return parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)


def post(url: str, body: bytes, timeout_s: float) -> int:
    """Returns the reply's status. A library's error may quote the URL, so only PostFailed is ever raised."""
    try:
        return _exchange(url, body, timeout_s)
    except TimeoutError:
        why = tr("No answer within {seconds} s.", seconds=f"{timeout_s:g}")
    except socket.gaierror:
        why = tr("Its host's name was not found. Try its IP address.")
    except ssl.SSLCertVerificationError:
        why = tr("Its certificate is not trusted.")
    except ssl.SSLError:
        why = tr("It does not speak HTTPS. Try http://.")
    except http.client.RemoteDisconnected:
        why = tr("It hung up without an answer.")
    except http.client.HTTPException:
        why = tr("Its answer was not HTTP.")
    except OSError as error:
        why = tr(
            "It could not be reached: {reason}.", reason=os.strerror(error.errno) if error.errno else "network error"
        )
    except Exception as error:
        why = tr("It could not be sent ({reason}). Check its `url` in the table file.", reason=type(error).__name__)
    raise PostFailed(why)


def _exchange(url: str, body: bytes, timeout_s: float) -> int:
    parts = urlsplit(url)
    headers = {"Content-Type": "application/json", "Connection": "close", "User-Agent": "Battlekeep"}
    if parts.username or parts.password:
        login = unquote_to_bytes(f"{parts.username or ''}:{parts.password or ''}")
        headers["Authorization"] = f"Basic {base64.b64encode(login).decode()}"
    connect = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    with closing(connect(*host_and_port(url), timeout=timeout_s)) as connection:
        connection.request("POST", (parts.path or "/") + (f"?{parts.query}" if parts.query else ""), body, headers)
        with connection.getresponse() as reply:
            # The body is not needed, but hanging up before it is sent would fill the server's log with errors.
            with suppress(OSError, http.client.HTTPException):
                reply.read(MAX_REPLY_BYTES)
            return reply.status
