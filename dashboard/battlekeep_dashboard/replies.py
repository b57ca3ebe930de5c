"""Reads a request's JSON, writes a reply's, and turns every exception into the API's JSON error."""

import logging

import msgspec
from flask import Flask, Response, g, request
from werkzeug.exceptions import HTTPException

from battlekeep_common.system.errors import BadInput
from battlekeep_hub.games.contract import Json, Malformed, Refusal
from battlekeep_hub.journal.schema import Damaged, NotSaved
from battlekeep_hub.language.catalogue import ENGLISH
from battlekeep_hub.language.text import error_text, tr
from battlekeep_hub.loop import Stopping

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 16 * 1024
MAX_NESTING = 16


class Denied(Exception):
    def __init__(self, status: int, code: str, message: str, retry_after_s: int | None = None) -> None:
        super().__init__(message)
        self.response = error(status, code, message)
        if retry_after_s:
            self.response.headers["Retry-After"] = str(retry_after_s)


def reply(content: Json | bytes, status: int = 200) -> Response:
    body = content if isinstance(content, bytes) else g.get("language", ENGLISH).encode(content)
    return Response(body, status, {"Cache-Control": "no-store"}, mimetype="application/json")


def error(status: int, code: str, message: str) -> Response:
    return reply({"error": {"code": code, "message": message}}, status)


def body() -> Json:
    try:
        content = msgspec.json.decode(request.get_data(), type=Json)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as cause:
        raise Malformed(f"The request must be a JSON object: {str(cause)[:200]}.") from cause
    if _deeper_than(content, MAX_NESTING):
        raise Malformed(f"The request is nested more than {MAX_NESTING} deep.")
    return content


def _deeper_than(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    parts = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_deeper_than(part, levels - 1) for part in parts)


def _explain(cause: Exception) -> Response:
    match cause:
        case Denied():
            return cause.response
        case Refusal():
            return error(400 if isinstance(cause, Malformed) else 409, cause.code, cause.message)
        case BadInput():
            return error(400, "bad-table", error_text(cause))
        case NotSaved():
            return error(503, "not-saved", error_text(cause))
        case Damaged():
            return error(
                503, "damaged", tr("That part of the journal is damaged. A backup is restored if it is needed.")
            )
        case Stopping():
            return error(503, "stopping", tr("The hub is stopping. Try again in a moment."))
        case HTTPException(code=413):
            kib = (request.max_content_length or MAX_BODY_BYTES) // 1024
            limit = f"{kib} KiB" if kib < 1024 else f"{kib // 1024} MiB"
            return error(413, "too-large", tr("The request is too large. The limit is {limit}.", limit=limit))
        case HTTPException(code=int(status)):
            return error(status, cause.name.lower().replace(" ", "-"), cause.description or cause.name)
        case _:
            log.error("%s %s failed", request.method, request.url_rule, exc_info=cause)
            return error(500, "fault", tr("Battlekeep went wrong, and changed nothing. The hub's log says why."))


def explain_errors(app: Flask) -> None:
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.register_error_handler(Exception, _explain)
