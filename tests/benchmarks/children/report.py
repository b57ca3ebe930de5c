"""Many games' scores, as rows of the benchmark."""

from collections import Counter

from benchmarks.children.play import play
from benchmarks.children.rates import RATE_SETS
from benchmarks.children.room import WIRINGS
from benchmarks.common import Row

GAMES = 400
# A Score's lists, and their headings.
MEASURES = {
    "wrong_unasked": "figures wrong and unasked",
    "wrong_answered": "figures wrong after an answer",
    "questions": "questions shown",
    "roll_calls": "roll calls shown",
    "marked": "figures marked in a roll call",
    "false_wins": "false wins",
    "false_wins_kept": "false wins never taken back",
    "wins_missed": "true wins missed",
}
# For a game at the base rates, the most: wrong figures, questions, roll calls, false wins and wins missed.
TARGETS = {"all": (0.3, 1.5, 2, 0.02, 0.04), "targets": (0.2, 0.8, 1.5, 0.01, 0.015)}
TITLES = {"all": "every sensor", "targets": "targets alone"}


def causes(wiring, rates, seeds):
    """For each measure, the cause and the seed of everything that it counts. Also the share of time in a wrong turn."""
    found, turn_ms = {measure: [] for measure in MEASURES}, Counter()
    for seed in seeds:
        score = play(seed, wiring, RATE_SETS[rates])
        turn_ms += score.turn_ms
        for measure in MEASURES:
            found[measure] += [(cause, seed) for cause in getattr(score, measure)]
    return found, turn_ms["wrong"] / turn_ms.total()


def _in_words(wrong, questions, roll_calls, false_wins, wins_missed):
    return (
        f"{wrong:.2f} wrong figures, {questions:.2f} questions, {roll_calls:.2f} roll calls, "
        f"{false_wins:.2%} false wins, {wins_missed:.2%} wins missed"
    )


def row(wiring, rates, seeds):
    found, wrong_turn = causes(wiring, rates, seeds)
    each = {measure: len(found[measure]) / len(seeds) for measure in MEASURES}
    wrong = each["wrong_unasked"] + each["wrong_answered"]
    figures = wrong, each["questions"], each["roll_calls"], each["false_wins"], each["wins_missed"]
    measure = f"Children, {TITLES[wiring]}, {rates} rates"
    result = f"{_in_words(*figures)}; {each['marked']:.1f} marked; the wrong turn {wrong_turn:.1%} of the time"
    if rates != "base":
        return Row(measure, result)
    met = all(figure <= most for figure, most in zip(figures, TARGETS[wiring], strict=True))
    return Row(measure, result, _in_words(*TARGETS[wiring]), met)


def untidy_games(bench):
    for wiring in WIRINGS:
        yield row(wiring, "base", range(GAMES))
