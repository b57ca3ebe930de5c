"""A game at one moment. Each fact makes a new state, which shares what has not changed."""

from collections.abc import Iterator

import msgspec

from battlekeep_hub.games.castle_combat.facts import Ending, PhaseChanged, PlayStopped, Roll, Spared, Turn
from battlekeep_hub.games.castle_combat.options import Options
from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.names import name_key
from battlekeep_hub.games.play_clock import PlayClock
from battlekeep_hub.games.playset.pieces import ARMIES, Army, playset_of
from battlekeep_hub.games.playset.words import Words
from battlekeep_hub.games.sensors.state import Phase, SharedState
from battlekeep_hub.games.sensors.times import Times
from battlekeep_hub.games.sensors.verdict import STANDING, Verdict


class Score(msgspec.Struct, frozen=True):
    turn: Turn
    verdicts: dict[str, Verdict]
    """One for each figure who plays."""
    fallen: dict[str, int] = {}
    """The casualties in the order in which they were scored, each with the id of that journal entry."""
    spaces: dict[str, int] = {}
    """The walkers who are on the path. One who is hit keeps his space here, so that he can be restored to it."""
    counting_misses: bool = False
    stopped: PlayStopped | None = None
    ending: Ending | None = None
    spared: Spared | None = None


class OlderQuestion(msgspec.Struct, frozen=True):
    """A question that was open when Battlekeep was upgraded. See `format_2.py`."""

    id: int
    kind: str
    fell_at: dict[str, int]


class State(SharedState[Score], frozen=True, kw_only=True):
    players: dict[Army, str]
    options: Options
    armies: dict[Army, tuple[str, ...]]
    undone_dice: dict[Army, tuple[tuple[int, ...], ...]] = msgspec.field(default_factory=dict)
    """Each army's tablet rolls that were undone. Its next tablet roll repeats the last of them."""
    phases: tuple[PhaseChanged, ...] = ()
    sitting_out: tuple[str, ...] = ()
    clock: PlayClock = PlayClock()
    warned: bool = False
    time_up_at: int | None = None
    """Outside the score, since Undo cannot turn the clock back."""
    older_questions: tuple[OlderQuestion, ...] = ()

    @property
    def phase(self) -> Phase:
        if self.score.ending:
            return "over"
        return self.phases[-1].phase if self.phases else "setup"

    @property
    def stopped(self) -> PlayStopped | None:
        """Free fire stops as the time runs out. A game with turns plays out its round first."""
        if self.options.free_fire and self.time_up_at is not None and not self.score.stopped:
            return PlayStopped(self.time_up_at, "time")
        return self.score.stopped

    def standing(self, figures: tuple[str, ...]) -> tuple[str, ...]:
        fallen = self.score.fallen
        return tuple([figure for figure in figures if figure not in fallen])

    def fell_at(self, figure: str) -> int:
        return self.score.verdicts[figure].falls[-1].at

    def turns(self) -> Iterator[Turn]:
        """Newest first, down to turn 0."""
        turn: Turn | None = self.score.turn
        while turn:
            yield turn
            turn = turn.before

    def turn_at(self, at: int) -> Turn:
        return next(turn for turn in self.turns() if turn.began_at <= at or not turn.number)

    def in_play_at(self, at: int) -> bool:
        change, stopped = next((change for change in reversed(self.phases) if change.at <= at), None), self.stopped
        return change is not None and change.phase == "playing" and (stopped is None or at <= stopped.at)


def new(setup: Json, at: int) -> State:
    options, playset, players = msgspec.convert(setup["options"], Options), playset_of(setup), dict(setup["players"])
    playing = [figure for figure in playset.figures if figure not in options.left_out]
    armies = {army: tuple(figure for figure in playing if playset.army_of[figure] == army) for army in ARMIES}
    # An army is called by its side's name if its player gave none, or if a merge has given both players the same.
    same = name_key(players["red"]) == name_key(players["blue"])
    names = {army: playset.sides[army] if same or players[army] == army.title() else players[army] for army in ARMIES}
    # Turn 0 counts as Blue's, so that Red is next.
    before_the_first = Turn(0, at, Roll(0, "blue", at, points=0, known=False))
    return State(
        playset=playset,
        words=Words(playset, names),
        times=msgspec.convert(setup.get("referee", {}), Times),
        score=Score(before_the_first, dict.fromkeys(armies["red"] + armies["blue"], STANDING)),
        players=players,
        options=options,
        armies=armies,
    )
