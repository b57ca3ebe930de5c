"""How the simulated children behave. Every number is a guess."""

from dataclasses import dataclass, replace

# A mishap's chance is multiplied by this, for the five-year-old and for the nine-year-old.
CLUMSINESS = (1.4, 0.6)
# How many figures a bump shakes, and how common each size is.
BUMP_SIZES = {1: 35, 2: 25, 3: 15, 4: 10, 5: 8, 7: 7}


@dataclass(frozen=True)
class Rates:
    """Each is a chance from 0 to 1, except `slowness`."""

    # For each turn
    moves: float = 0.4
    forgets_roll: float = 0.12
    bump: float = 0.05
    # For each forgotten roll, and each roll while the tablet expects the other army's
    remembers_roll: float = 0.5
    wrong_pad: float = 0.3
    # For each shot
    hits: float = 0.37
    own_ball: float = 0.015
    sleeve: float = 0.025
    fetches: float = 0.5
    taps_miss: float = 0.15
    # For each true hit
    fells_two: float = 0.12
    ricochet: float = 0.15
    springs_back: float = 0.03
    casualty_set_early: float = 0.02
    casualty_set_later: float = 0.05
    # For each hand among the figures
    hand_knocks: float = 0.07
    guard_sees_hand: float = 0.7
    guard_sees_sleeve: float = 0.3
    guard_late: float = 0.2
    # For each step
    taps_step: float = 0.6
    step_tilts: float = 0.6
    step_dawdles: float = 0.1
    step_knocks: float = 0.08
    # For each walker who was truly hit
    carried_off: float = 0.8
    upright_in_hand: float = 0.5
    stood_beside: float = 0.12
    # For each accident
    put_back_slowly: float = 0.12
    fumbled: float = 0.15
    waits_for_tablet: float = 0.05
    # For each question, roll and sensor event
    answers_slowly: float = 0.2
    answers_before_roll: float = 0.7
    event_delayed: float = 0.03
    slowness: float = 1.0
    """Multiplies the time that it takes to put a figure back."""


# The rates that make play less tidy as they grow.
UNTIDY = (
    *("forgets_roll", "bump", "wrong_pad", "own_ball", "sleeve", "springs_back", "casualty_set_early"),
    *("casualty_set_later", "hand_knocks", "guard_late", "step_dawdles", "step_knocks", "stood_beside"),
    *("put_back_slowly", "fumbled", "waits_for_tablet", "event_delayed"),
)
BASE = Rates()


def scaled(factor):
    return replace(BASE, **{name: min(1, getattr(BASE, name) * factor) for name in UNTIDY})


def drawn(luck):
    """Each untidy rate is from a third to three times the base, and the habits vary too."""
    habits = ("remembers_roll", "fetches", "guard_sees_hand", "taps_step", "step_tilts", "upright_in_hand")
    return replace(
        BASE,
        **{name: min(1, getattr(BASE, name) * 3 ** luck.uniform(-1, 1)) for name in UNTIDY},
        **{name: luck.uniform(0.2, 0.95) for name in habits},
        slowness=2 ** luck.uniform(-1, 1),
    )


# Each takes a random number generator, and gives one game's rates.
RATE_SETS = {
    "base": lambda luck: BASE,
    "half": lambda luck: scaled(0.5),
    "double": lambda luck: scaled(2),
    "slow": lambda luck: replace(BASE, slowness=2.5),
    "resetting": lambda luck: replace(BASE, casualty_set_early=0.1, casualty_set_later=0.2, stood_beside=0.5),
    "random": drawn,
}
