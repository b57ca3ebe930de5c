"""The inputs that watch no figure: a weapon's switch, and the Roll and Miss buttons."""

from battlekeep_hub.games.castle_combat import casualties, rules, taps
from battlekeep_hub.games.castle_combat.facts import Play
from battlekeep_hub.games.castle_combat.state import State
from battlekeep_hub.games.contract import SensorEvent
from battlekeep_hub.games.playset.pieces import Army
from battlekeep_hub.games.sensors.ruling import Ruling
from battlekeep_hub.language.text import joined, tr


def sensor_event(ruling: Ruling[State], event: SensorEvent) -> None:
    state, spec, at = ruling.state, event.spec, event.happened_at
    if not spec.weapon and not spec.button:
        ruling.log(tr("Only logged: it watches no figure in this game."))
    elif event.kind == "set":
        ruling.log(tr("Ready again."))
    elif state.options.free_fire:
        ruling.log(tr("Only logged: free fire has no dice or points."))
    elif at is None:
        ruling.log(tr("Only logged: nobody knows when it happened."))
    elif state.score.ending or not state.in_play_at(at):
        ruling.log(tr("Only logged: nobody was playing then."))
    elif spec.weapon:
        _weapon(ruling, "red" if spec.weapon == "red" else "blue", at)
    elif why := _why_not_press(ruling, spec.button == "roll", at):
        ruling.log(joined([tr("The button did nothing."), why]))
    elif spec.button == "roll":
        taps.roll(ruling, rules.next_army(state))
    else:
        taps.miss(ruling, at)


def _weapon(ruling: Ruling[State], army: Army, at: int) -> None:
    turn, name = ruling.state.turn_at(at), ruling.words.names[army]
    if not turn.number or turn.army != army:
        ruling.log(tr("Only logged: it was not {name}'s turn.", name=name))
        if turn.number and not turn.roll.known:
            # That turn began by itself, and may yet go back.
            casualties.count(ruling, [Play("weapon", at, army=army)])
    elif any(play.by == "step" and play.at <= at for play in turn.plays):
        ruling.log(tr("Only logged: {name} had started moving.", name=name))
    elif not turn.points and all(play.at < at for play in turn.plays):
        ruling.log(tr("Only logged: {name} had no Battle Points left.", name=name))
    else:
        ruling.undoable(tr("{name}'s shot", name=name))
        ruling.log(tr("{name} fired.", name=name))
        casualties.count(ruling, [Play("weapon", at, army=army)])


def _why_not_press(ruling: Ruling[State], roll: bool, at: int) -> str | None:
    state, turn = ruling.state, ruling.state.score.turn
    if ruling.late or at < turn.began_at:
        return tr("The press came too late.")
    if objection := rules.why_not_play(state) if roll else rules.why_not_fire(state):
        return objection[1]
    if roll:
        twice = turn.roll.known and at - turn.roll.at <= ruling.times.double_roll_ms and not turn.plays
    else:
        twice = any(play.by == "miss" and abs(at - play.at) <= ruling.times.double_miss_ms for play in turn.plays)
    return tr("It was pressed twice.") if twice else None
