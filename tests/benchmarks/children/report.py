"""Many games' scores, as rows of the benchmark."""

from benchmarks.children.play import play
from benchmarks.children.rates import RATE_SETS
from benchmarks.children.room import WIRINGS
from benchmarks.common import Row

GAMES = 200
# A Score's lists, and their headings.
MEASURES = {
    "wrong_unasked": "figures wrong and unasked",
    "wrong_answered": "figures wrong after an answer",
    "questions_answered": "questions answered",
    "questions_shown": "questions shown",
    "false_wins": "false wins",
    "false_wins_kept": "false wins never taken back",
    "wins_missed": "true wins missed",
}
# For a game at the base rates: the most figures wrong and unasked, and the most questions answered.
TARGETS = {"all": (0.25, 2.5), "targets": (0.1, 1.5)}
TITLES = {"all": "every sensor", "targets": "targets alone"}


def causes(wiring, rates, seeds):
    """For each measure, the cause and the seed of everything that it counts. Also the mean number of turns."""
    found, turns = {measure: [] for measure in MEASURES}, 0
    for seed in seeds:
        score = play(seed, wiring, RATE_SETS[rates])
        turns += score.turns
        for measure in MEASURES:
            found[measure] += [(cause, seed) for cause in getattr(score, measure)]
    return found, turns / len(seeds)


def row(wiring, rates, seeds):
    found, turns = causes(wiring, rates, seeds)
    unasked, answered, questions, shown, false_wins, kept, missed = (len(found[measure]) for measure in MEASURES)
    games = len(seeds)
    measure = f"Children, {TITLES[wiring]}, {rates} rates"
    result = (
        f"{unasked / games:.2f} wrong unasked, {answered / games:.2f} after an answer; "
        f"{questions / games:.2f} questions answered of {shown / games:.2f} shown; "
        f"in {games} games of {turns:.0f} turns, {false_wins} false wins ({kept} kept), {missed} wins missed"
    )
    if rates != "base":
        return Row(measure, result)
    most_wrong, most_questions = TARGETS[wiring]
    met = unasked / games <= most_wrong and questions / games <= most_questions and not false_wins
    return Row(measure, result, f"{most_wrong} unasked, {most_questions} answered, no false win", met)


def untidy_games(bench):
    for wiring in WIRINGS:
        for rates in RATE_SETS:
            yield row(wiring, rates, range(GAMES))
