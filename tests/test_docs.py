"""The manual's links lead somewhere, and its examples run as they are printed."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.tools import program
from support.waiting import until

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md")), *ROOT.glob("hardware/*.md")]


def anchors(doc):
    headings = re.findall(r"^#+ (.*)", doc.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("doc", PAGES, ids=lambda doc: doc.name)
def test_links(doc):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", doc.read_text("utf-8")):
        target = doc.parent / name if name else doc
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_curl_and_mosquitto_pub_examples_score_a_hit(hub):
    program("curl"), program("mosquitto_pub")
    first_examples = (
        re.search(r"```sh\n(.*?)```", (ROOT / "docs" / name).read_text("utf-8"), re.DOTALL)[1]
        for name in ("http.md", "mqtt.md")
    )
    script = "\n".join(first_examples).replace("~/.local/share/battlekeep", '"$BATTLEKEEP_DATA"')
    script = script.replace(":8080", f":{hub.settings.port}").replace("_pub ", f"_pub -p {hub.settings.mqtt_port} ")
    here = {
        "BATTLEKEEP_DATA": str(hub.data),
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "no_proxy": "*",
    }

    subprocess.run([program("bash"), "-ec", script], env=os.environ | here, check=True, timeout=120)

    until(lambda: hub.fallen() == {"blue-tower-1"})
