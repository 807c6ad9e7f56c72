"""Dumps a release's dialect into the tables that serve when there is no Hermes to ask.

For a release that install.sh does not install, put it in target/live/RELEASE and run
`tests/live/offline.sh tests/live/dialects.py RELEASE`. A new one also needs its row in dialect/releases.rs.
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from hermes import ROOT, Home
from stand_in import StandIn

STORED = ROOT / "shared/home/src/dialect/releases"
# Only the third party's builds have it, so it must not be written into anybody's list.
FOREIGN = "mqtt"


def without_foreign(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_foreign(item) for key, item in value.items() if FOREIGN not in key}
    return [item for item in value if FOREIGN not in item] if isinstance(value, list) else value


def spelled(value: Any, indent: str = "") -> str:
    """JSON with each list on one line, so that two releases can be compared with diff."""
    if not isinstance(value, dict) or not value:
        return json.dumps(value)
    lines = (f"{indent} {json.dumps(key)}: {spelled(item, indent + ' ')}" for key, item in sorted(value.items()))
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def dump(home: Home) -> str:
    """The home must have no plugins."""
    home.write("config.yaml", "model: any\n")
    home.run("prompt-size", "--fresh")
    facts = json.loads(home.read("lean/cache/measurement.json"))["measurement"]["facts"]
    assert facts["unread"] == {}
    # Only a Hermes that can be asked has its tools deferred.
    del facts["dialect"]["levers"]
    return spelled(without_foreign(facts["dialect"])) + "\n"


if __name__ == "__main__":
    for release in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            (STORED / f"{release}.json").write_text(dump(Home(Path(folder, "home"), StandIn(), release)))
