"""Chooses whose config to follow, when two hubs with one table name send different ones.

Each hub sends its config whenever a status names another, so a node that took every one would change for ever. Instead
it first asks whether any hub still wants the config in use, and takes the new one only if none answers.
"""

import math
from dataclasses import dataclass

from battlekeep_common.protocol.messages import SILENT_AFTER_S, STATUS_EVERY_S, TWO_HUBS, Config

# How long a hub has to answer each of the two ways of asking. It doubles each time that an answer comes too late.
ANSWER_S = 0.25
LONGEST_ANSWER_S = 2.0
# Once a hub has answered, it may be silent for this long, as when it restarts, before the other's config is taken.
GONE_AFTER_S = 10.0
MOST_OFFERS = 8


@dataclass
class _Offer:
    """A config that has come, and has not been taken."""

    config: Config
    heard_at: float
    ask_with_none_at: float
    take_at: float
    opposed: bool = False  # The config in use has come since.
    is_rival: bool = False  # And then this one has come again, so the two are not from one hub.


class ConfigChoice:
    """It has no clock and does no I/O. Call `offer` with each config that comes, and then `poll`."""

    def __init__(self) -> None:
        self.in_use: Config | None = None
        self.questions = 0
        """Goes up whenever a status must ask at once."""
        self._is_named = False  # Whether the digest of `in_use` is a true one.
        self._is_complete = True
        self._offers: dict[str, _Offer] = {}
        self._answered_at = self._taken_at = -math.inf
        self._former_digest: str | None = None
        self._answer_s = ANSWER_S

    def resume(self, saved: Config, is_named: bool, is_complete: bool) -> None:
        """What the first release saved is not complete: its digest may cover outputs that it left out."""
        self.in_use, self._is_named, self._is_complete = saved, is_named, is_complete

    def asking(self, now: float) -> bool:
        """For the status: a hub should send its config, even if the node has it."""
        if any(not offer.opposed for offer in self._offers.values()) or not self._is_complete:
            return True
        return bool(self._offers) and now - self._answered_at >= STATUS_EVERY_S / 2

    def digest(self, now: float) -> str | None:
        """For the status. A hub of the first release does not know `asking`, but it answers None."""
        if any(now >= offer.ask_with_none_at for offer in self._offers.values()):
            return None
        return self.in_use.digest if self.in_use and self._is_named else None

    def due_at(self, now: float) -> float:
        times = (at for offer in self._offers.values() for at in (offer.ask_with_none_at, offer.take_at))
        return min((at for at in times if at > now), default=math.inf)

    def problems(self) -> list[str]:
        return [TWO_HUBS] if any(offer.is_rival for offer in self._offers.values()) else []

    def offer(self, config: Config, now: float) -> None:
        if self._needs_no_question(config):
            self._use(config, now)
        elif config.digest == self._former_digest and now - self._taken_at < GONE_AFTER_S:
            # Its hub was slow to answer, or an edit was undone.
            self._former_digest, self._answer_s = None, min(2 * self._answer_s, LONGEST_ANSWER_S)
            self._use(config, now)
        elif known := self._offers.get(config.digest):
            known.heard_at, known.is_rival = now, known.opposed
            if known.opposed and now >= known.take_at:
                self._take(config, now)
        elif len(self._offers) < MOST_OFFERS:
            if now - self._taken_at >= GONE_AFTER_S:
                self._answer_s = ANSWER_S
            self._offers[config.digest] = _Offer(config, now, now + self._answer_s, now + 2 * self._answer_s)
            self.questions += 1

    def poll(self, now: float) -> None:
        unopposed = [offer for offer in self._offers.values() if not offer.opposed]
        if any(now >= offer.take_at for offer in unopposed):
            # Of several edits in a row, the last counts.
            self._take(max(unopposed, key=lambda offer: offer.heard_at).config, now)
        self._offers = {name: offer for name, offer in self._offers.items() if now - offer.heard_at < SILENT_AFTER_S}

    def _needs_no_question(self, config: Config) -> bool:
        if self.in_use is None or (self._is_named and self.in_use.digest in (config.digest, config.replaces)):
            return True
        # Any hub may switch watching on. Only switching it off again could start a tug of war.
        same_wiring = (config.inputs, config.outputs) == (self.in_use.inputs, self.in_use.outputs)
        return same_wiring and (config.watch > self.in_use.watch or not self._is_named)

    def _take(self, config: Config, now: float) -> None:
        self._former_digest, self._taken_at = self.in_use.digest if self.in_use else None, now
        self._offers = {digest: offer for digest, offer in self._offers.items() if offer.opposed}
        self._use(config, now)

    def _use(self, config: Config, now: float) -> None:
        self.in_use, self._is_named, self._is_complete, self._answered_at = config, True, True, now
        self._offers.pop(config.digest, None)
        for offer in self._offers.values():
            offer.opposed, offer.ask_with_none_at, offer.take_at = True, now + GONE_AFTER_S / 2, now + GONE_AFTER_S
