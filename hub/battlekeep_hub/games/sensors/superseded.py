"""Lets a replay skip most of a night in which a sensor flapped and nothing else happened."""

import re
from collections.abc import Iterable, Iterator

# An entry whose only fact is a SensorsUpdated with one sensor. The group ends with the sensor's node and input.
_ONE_SENSOR = re.compile(r'(\[\{"type":"noted","sensors":\[\{"node":"[\w-]*","input":"[\w-]*")[^}]*\}\]\}\]')


def without_superseded(stored: Iterable[str]) -> Iterator[str]:
    """Takes and gives each entry's facts, as JSON. Both fold to the same state.

    A SensorsUpdated holds all that is known of its sensor. So in a run of them, only each sensor's last one matters.
    """
    run: dict[str, str] = {}
    for facts in stored:
        if match := _ONE_SENSOR.fullmatch(facts):
            run[match[1]] = facts
        else:
            yield from run.values()
            run.clear()
            yield facts
    yield from run.values()
