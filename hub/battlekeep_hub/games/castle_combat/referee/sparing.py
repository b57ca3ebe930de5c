"""What the referee does by itself when figures are put back: it spares them, or asks."""

from battlekeep_hub.games.castle_combat.evidence import shots
from battlekeep_hub.games.castle_combat.evidence.hits import bump_around, doubt_about, grace_after_the_end_ms, hits_of
from battlekeep_hub.games.castle_combat.evidence.put_backs import Verdict, verdicts
from battlekeep_hub.games.castle_combat.model.facts import PUT_BACK_TIMER, Call, Spared, TimerSet
from battlekeep_hub.games.castle_combat.referee import asking, casualties, judge
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.sensors.put_back import look_again_at
from battlekeep_hub.games.sensors.sensor import Sensor


def set_timer(ruling: Ruling) -> None:
    """Wake the referee when the next figure will have stayed put back for long enough."""
    waiting = verdicts(ruling.state)
    if not waiting:
        ruling.stop_timer(PUT_BACK_TIMER)
        return
    due_at = look_again_at(min(verdict.due_at for verdict in waiting), ruling.now)
    if due_at < ruling.state.timers.get(PUT_BACK_TIMER, due_at + 1):
        ruling.add(TimerSet(PUT_BACK_TIMER, due_at))


def on_timer(ruling: Ruling) -> None:
    ruling.stop_timer(PUT_BACK_TIMER)
    _carry_out(ruling, [v for v in verdicts(ruling.state) if v.due_at <= ruling.now])


def before_another_hit(ruling: Ruling, sensor: Sensor, at: int) -> None:
    """Settle any put-back after this sensor's previous hit, before its new hit at `at` is judged."""
    times, period = ruling.times, sensor.distrust
    if not sensor.has_reported_set:
        return
    if period and period.why == "put-back" and period.ended_at and 0 <= at - period.ended_at <= times.stays_set_ms:
        ruling.log("So it had been set again only for a moment.")
        ruling.because = "He was up again only for a moment."
        judge.sensor_hit(ruling, sensor, period.began_at)
        return
    own = [verdict for verdict in verdicts(ruling.state) if verdict.hit.figures[0] in sensor.figures]
    _carry_out(ruling, [verdict for verdict in own if verdict.due_at < at])
    # A plain hit answers the question about his being put back: he is down now, and this is the shot that pays.
    asked = {f for q in ruling.state.questions if q.kind == "put-back" for h in q.hits if h.at < at for f in h.figures}
    for whole in hits_of(ruling.state, sensor, at):
        for hit in whole.only(asked):
            if not doubt_about(ruling.state, sensor, hit) and whole not in bump_around(ruling.state, at).hits:
                ruling.undoable(f"the hit on {ruling.named(hit.figures)}")
                ruling.because = "He was put back, and then hit again."
                casualties.restore(ruling, hit.figures, shots.without)


def _carry_out(ruling: Ruling, due: list[Verdict]) -> None:
    ending = ruling.state.score.ending
    if spared := [verdict for verdict in due if verdict.action == "spare"]:
        _spare(ruling, spared)
    if ending and not ruling.state.score.ending and ruling.state.options.free_fire:
        _judge_hits_after(ruling, ending.at + grace_after_the_end_ms(ruling.state, ending))
    for verdict in due:
        if verdict.action == "ask":
            asking.ask(ruling, "put-back", verdict.hit)
        elif verdict.action == "stop-asking":
            asking.withdraw(ruling, verdict.hit.figures, ruling.state.questions)
    if due:
        # This may have freed a point, so a later hit that was doubted for "no points left" may now count.
        judge.review(ruling, min(verdict.hit.at for verdict in due))


def _judge_hits_after(ruling: Ruling, since: int) -> None:
    """A win has been taken back, so the hits that came while the game seemed over count after all."""
    ignored = [
        (at, key)
        for key, sensor in ruling.state.sensors.items()
        for at, is_hit in sensor.changes
        if sensor.figures and is_hit and at > since and not sensor.why_ignored_at(at)
    ]
    for at, key in sorted(ignored):
        ruling.update_sensors(ruling.state.sensors[key].with_trusted_hit(at))
        judge.sensor_hit(ruling, ruling.state.sensors[key], at)


def _spare(ruling: Ruling, spared: list[Verdict]) -> None:
    figures = tuple(verdict.hit.figures[0] for verdict in spared)
    reason = next((f", and {verdict.reason}" for verdict in spared if verdict.reason), "")
    ruling.undoable(f"putting {ruling.named(figures)} back", by_referee=True)
    ruling.because = f"{'He was' if len(figures) == 1 else 'They were'} put back{reason}."
    ruling.log(f"{ruling.named(figures)}: not a hit. {ruling.because}")
    casualties.spare(ruling, figures)
    ruling.add(Spared(ruling.id, figures, "referee"))
    late = ruling.is_stale(max(verdict.due_at for verdict in spared))
    ruling.add(Call(ruling.id, "heal", f"{ruling.are(figures)} back up. No hit!", late))
    for verdict in spared:
        sensors = [sensor for sensor in ruling.state.sensors.values() if verdict.hit.figures[0] in sensor.figures]
        ruling.update_sensors(*(sensor.put_back(verdict.hit.at, verdict.set_at) for sensor in sensors))
