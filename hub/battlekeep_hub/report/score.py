"""The parts of a game's view that a report keeps, and by which two judgings of one game are compared."""

from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.playset.words import Words

Value = str | int | tuple[str | int | None, ...] | None
Score = dict[str, Value]

FIGURE = "figure:"
# The keys whose values are lists of figures.
ABOUT_FIGURES = ("asked_about", "marked")
_SUBJECTS = {
    "phase": "The game",
    "winner": "The winner",
    "turn": "Whose turn it is",
    "player": "Whose go it is",
    "points": "Battle Points left",
    "called": "The figure to aim at",
    "scores": "The scores",
    "asked_about": '"Did a ball hit him?" is asked about',
    "roll_call": "A roll call is held for",
    "marked": "The roll call marks",
    "news": "The last move",
}
_PHASES = {"setup": "being set up", "playing": "in play"}


def score_of(view: Json, has_sensors: bool) -> Score:
    """What is empty is left out. A dice game has no figures, so the sentence about its last move stands for them."""
    keys = ("phase", "winner", "turn", "player", "points", "called") if has_sensors else ("phase", "winner")
    score: Score = {key: view.get(key) for key in keys}
    if has_sensors:
        for figure, each in view["figures"].items():
            state = "standing" if each["standing"] else "down"
            score[FIGURE + figure] = f"{state} but unsure" if each["unsure"] else state
        roll_calls = [question for question in view["questions"] if question["kind"] == "roll-call"]
        others = [question for question in view["questions"] if question not in roll_calls]
        score["roll_call"] = tuple(sorted(question["army"] for question in roll_calls))
        for key, questions in (("marked", roll_calls), ("asked_about", others)):
            asked = {figure for question in questions for figure in question["figures"]}
            score[key] = tuple(figure for figure in view["figures"] if figure in asked)
        score["scores"] = tuple(go["score"] for go in view.get("goes", ()))
    else:
        score["news"] = str(view["news"])
    return {key: value for key, value in score.items() if value not in (None, (), "")}


def changes(before: Score, after: Score) -> Score:
    """None stands for a part that has become empty."""
    return {key: after.get(key) for key in before | after if before.get(key) != after.get(key)}


def down(score: Score) -> list[str]:
    return sorted(key.removeprefix(FIGURE) for key in score if key.startswith(FIGURE) and "down" in str(score[key]))


def in_words(key: str, then: Value, now: Value, words: Words) -> str:
    """Such as "Blue's General: down then, standing now."."""

    def figure(name: object) -> str:
        return words.named([str(name)]) if name in words.playset.figures else str(name)

    def one(value: str | int | None) -> str:
        if value is None:
            return "out of the game" if key.startswith(FIGURE) else "none" if key in ("scores", "points") else "nobody"
        if key in (*ABOUT_FIGURES, "called"):
            return figure(value)
        if key in ("winner", "turn", "player", "roll_call"):
            return f"Player {value[1:]}" if isinstance(value, str) and value[1:].isdigit() else str(value).title()
        return _PHASES.get(str(value), str(value))

    def said(value: Value) -> str:
        return " and ".join(map(one, value)) if isinstance(value, tuple) else one(value)

    subject = _SUBJECTS.get(key) or figure(key.removeprefix(FIGURE))
    return f"{subject}: {said(then)} then, {said(now)} now."
