"""The routes under /api."""

from collections.abc import Generator
from itertools import chain

from flask import Blueprint, Response, abort, request

from battlekeep_dashboard.downloads import PIECE_BYTES, Downloads
from battlekeep_dashboard.pairing import Pairing
from battlekeep_dashboard.replies import body, reply
from battlekeep_dashboard.stream import Streams
from battlekeep_hub import picture
from battlekeep_hub.games.contract import Json, Malformed
from battlekeep_hub.history import NoSuchGame
from battlekeep_hub.hub import Hub
from battlekeep_hub.journal.archive import Archive, kinds_of_game
from battlekeep_hub.journal.export import BOM, SEPARATORS, as_csv, as_json, game_as_json, in_pieces
from battlekeep_hub.journal.schema import LAST_ID, NotSaved
from battlekeep_hub.language.catalogue import codes, own_name
from battlekeep_hub.language.text import error_text, tr
from battlekeep_hub.news.reporter import NotInTableFile

GAMES_PER_PAGE, MAX_GAMES_PER_PAGE = 20, 100
LOG_ROWS_PER_PAGE, MAX_LOG_ROWS_PER_PAGE = 20, 500


def create_api(hub: Hub, pairing: Pairing) -> Blueprint:
    api = Blueprint("api", __name__, url_prefix="/api")
    api.add_url_rule("/stream", "stream", Streams(hub.feed).open)
    downloads = Downloads()

    @api.get("/state")
    def state() -> Response:
        return reply(hub.feed.latest()[1])

    @api.get("/time")
    def time() -> Response:
        return reply({"now": hub.now()})

    @api.post("/games")
    def new_game() -> Response:
        return reply(hub.new_game(body()))

    @api.post("/actions")
    def act() -> Response:
        return reply(hub.act(body()))

    @api.post("/notices")
    def dismiss_notice() -> Response:
        asked = body()
        if asked.get("type") != "dismiss" or not isinstance(asked.get("notice"), str):
            raise Malformed('Send the `type` "dismiss", and the `notice` that the state\'s `problems` gave.')
        return reply(hub.dismiss_notice(asked["notice"]))

    @api.post("/power")
    def switch_off() -> Response:
        return reply(hub.switch_off(body()))

    @api.get("/sensors")
    def sensors() -> Response:
        return reply(hub.sensors())

    @api.post("/news/test")
    def test_news() -> Response:
        try:
            return reply(hub.test_news(body()))
        except NotInTableFile as error:
            abort(404, error_text(error))

    @api.post("/table")
    def change_table() -> Response:
        try:
            return reply(hub.change_table(body()))
        except OSError as error:
            raise NotSaved(
                tr("The table file could not be saved: {reason}.", reason=error.strerror or str(error))
            ) from error

    @api.get("/playset/picture")
    def get_picture() -> Response:
        jpeg = picture.read_picture(hub.data) or abort(404, tr("The playset has no picture."))
        response = Response(jpeg, headers={"Cache-Control": "private, no-cache"}, mimetype="image/jpeg")
        response.add_etag()
        response.make_conditional(request)
        return response

    @api.route("/playset/picture", methods=["PUT", "DELETE"])
    def change_picture() -> Response:
        request.max_content_length = picture.MAX_BYTES
        try:
            return reply(hub.change_picture(request.get_data() if request.method == "PUT" else None))
        except OSError as error:
            raise NotSaved(
                tr("The picture could not be saved: {reason}.", reason=error.strerror or str(error))
            ) from error

    @api.get("/nodes/<node>/<any(header, cables, labels, stripboard):kind>.svg")
    def drawing(node: str, kind: str) -> Response:
        from battlekeep_hub.table.drawings import DRAWINGS

        table = hub.table_file.table
        if node not in table.nodes:
            abort(404, tr("The table file has no such node."))
        return Response(DRAWINGS[kind](table, node), headers={"Cache-Control": "no-store"}, mimetype="image/svg+xml")

    @api.get("/languages")
    def languages() -> Response:
        return reply({"languages": [{"code": code, "name": own_name(code)} for code in codes()]})

    @api.get("/kinds")
    def kinds() -> Response:
        # A spectator's Rules page needs the titles. The rest holds players' names.
        if not pairing.is_paired():
            return reply({"kinds": kinds_of_game()})
        table = hub.table_file.table
        with hub.archive() as archive:
            shown = {name: getattr(table, name) for name in ("board", "dice", "board_counted", "playset")}
            return reply({"kinds": archive.kinds(), "players": archive.known_players(), "table": shown})

    @api.get("/games")
    def history() -> Response:
        limit = min(_query_number("limit", GAMES_PER_PAGE), MAX_GAMES_PER_PAGE)
        with hub.archive() as archive:
            return reply(archive.page(_query_number("before", LAST_ID), limit))

    @api.get(f"/games/<int(max={LAST_ID}):game_id>")
    def game(game_id: int) -> Response:
        def find(archive: Archive) -> Json:
            return archive.game(game_id) or abort(404, tr("There is no game {number}.", number=game_id))

        def pieces() -> Generator[bytes, None, None]:
            with hub.archive() as archive:
                yield from in_pieces(archive, game_as_json(archive, find(archive), hub.language))

        if "limit" not in request.args and "before" not in request.args:
            return downloads.reply(pieces(), "application/json")
        limit = min(_query_number("limit", LOG_ROWS_PER_PAGE), MAX_LOG_ROWS_PER_PAGE)
        with hub.archive() as archive:
            return reply(find(archive) | archive.log_page(game_id, _query_number("before", LAST_ID), limit))

    @api.get("/history")
    def last_rename() -> Response:
        with hub.archive() as archive:
            return reply({"last_rename": archive.last_rename()})

    @api.post("/history")
    def change_history() -> Response:
        try:
            return reply(hub.change_history(body()))
        except NoSuchGame as error:
            abort(404, error_text(error))

    @api.get("/players")
    def players() -> Response:
        with hub.archive() as archive:
            return reply({"players": archive.player_names()})

    @api.get("/bests")
    def bests() -> Response:
        with hub.archive() as archive:
            return reply({"bests": archive.personal_bests()})

    @api.get("/backup")
    def backup() -> Response:
        return downloads.backup(hub)

    @api.get("/report")
    def report() -> Response:
        try:
            game_id, file = hub.report(_query_number("game", 0) or None)
        except NoSuchGame as error:
            abort(404, str(error))
        pieces = (file[at : at + PIECE_BYTES] for at in range(0, len(file), PIECE_BYTES))
        return downloads.reply(pieces, "application/json", save_as=f"battlekeep-report-{game_id}.json")

    @api.get("/export")
    def export() -> Response:
        form, separator = request.args.get("format", "json"), request.args.get("separator", ",")
        if form not in ("json", "csv"):
            raise Malformed("`format` must be json or csv.")
        if separator not in SEPARATORS:
            raise Malformed("`separator` must be a comma, a semicolon or a tab.")

        def pieces() -> Generator[bytes, None, None]:
            with hub.archive() as archive:
                texts = chain(BOM, as_csv(archive, separator)) if form == "csv" else as_json(archive, hub.language)
                yield from in_pieces(archive, texts)

        mimetype = "text/csv" if form == "csv" else "application/json"
        return downloads.reply(pieces(), mimetype, save_as=f"battlekeep-games.{form}")

    return api


def _query_number(name: str, default: int) -> int:
    text = request.args.get(name)
    if text is None:
        return default
    if not (text.isascii() and text.isdigit() and len(text) < 18 and int(text) > 0):
        raise Malformed(f"`{name}` must be a whole number above 0.")
    return int(text)
