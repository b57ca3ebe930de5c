"""What a table file may say, but probably does not mean. `battlekeep check` warns of it."""

from collections.abc import Iterator

from msgspec.structs import asdict

from battlekeep_hub.games.sensors.times import Times
from battlekeep_hub.table.model import Table

# A time that is this many times shorter than the usual one was probably typed in seconds.
TOO_SHORT_BY = 50


def doubts(table: Table) -> Iterator[str]:
    for key in table.unused_keys:
        yield f"referee.{key} does nothing, since the referee no longer uses it. You can remove it."
    usual = asdict(Times())
    for key, ms in asdict(table.referee).items():
        if 0 < ms <= usual[key] / TOO_SHORT_BY:
            yield (
                f"referee.{key} = {ms} is in milliseconds, and is usually {usual[key]}. "
                f"If you mean {ms} s, write {ms * 1000}."
            )
    if (sensing := [node for node, inputs in table.nodes.items() if inputs]) and not table.mistakes:
        for node in table.outputs_only:
            yield (
                f"nodes.{node} has outputs but no inputs. The inputs are on {' and '.join(sensing)}. "
                f"If {node} is a Pi of its own, add the line [nodes.{node}.inputs] at the end."
            )
    for node, inputs in table.nodes.items():
        for name, spec in inputs.items():
            is_open_at_rest = spec.sensor == "switch" and (spec.button or spec.weapon)
            # An external board decides for itself what is a hit.
            if is_open_at_rest and spec.enabled and spec.set_level != "high" and node not in table.external:
                what = "button" if spec.button else "weapon's switch"
                yield (
                    f"{node}.{name} will read backwards if it is open at rest, as a {what} usually is. "
                    'Give it set_level = "high".'
                )
