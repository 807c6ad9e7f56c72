"""A private stand-in for the home, because Hermes writes to its home whenever it starts."""

import re
import shutil
from pathlib import Path
from typing import Any

HOME_LINE = re.compile(rb"(?m)^[ \t]*(export[ \t]+)?HERMES_HOME[ \t]*=.*$")


def build(job: dict[str, Any]) -> Path:
    real, root = Path(job["home"]), Path(job["scratch"], "home")
    # Hermes tells the profile from the path.
    home = root / "profiles" / real.name if real.parent.name == "profiles" else root
    home.mkdir(parents=True)
    for name in job["copied"]:
        (home / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(real / name, home / name)
    if (home / ".env").exists():
        (home / ".env").write_bytes(HOME_LINE.sub(b"", (home / ".env").read_bytes()))
    (home / "config.yaml").write_bytes(job["config"].encode())
    for name in job["linked"]:
        # A name may climb out of a profile, as in `../../shared-skills`, but not out of the scratch folder.
        link = (home / name).resolve()
        if link.is_relative_to(root.parent.resolve()) and not link.exists():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(real / name)
    return home
