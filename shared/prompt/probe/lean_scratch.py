"""A private stand-in for the home, because Hermes writes to its home whenever it starts."""

import json
import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from lean_hermes import find

HOME_LINE = re.compile(rb"(?m)^[ \t]*(export[ \t]+)?HERMES_HOME[ \t]*=.*$")
CREDENTIALS = (".env", "auth.json", "honcho.json", "mem0.json")
# The packages and programs that Hermes manages for all profiles.
OF_THE_ROOT = ("installs", "tools", "node")


def build(job: dict[str, Any]) -> Path:
    """Also moves into an empty folder, since the prompt depends on the working directory."""
    empty = Path(job["scratch"], "empty")
    empty.mkdir()
    os.chdir(empty)
    real, root = Path(job["home"]), Path(job["scratch"], "home")
    # Hermes tells the profile from the path.
    home = root / "profiles" / real.name if real.parent.name == "profiles" else root
    home.mkdir(parents=True)
    for name in job["copied"]:
        (home / name).parent.mkdir(exist_ok=True)
        if name not in CREDENTIALS:
            shutil.copyfile(real / name, home / name)
    keep_off_disk(
        {home / name: HOME_LINE.sub(b"", (real / name).read_bytes()) for name in CREDENTIALS if name in job["copied"]},
        home,
    )
    (home / "config.yaml").write_bytes(job["config"].encode())
    for name in job["linked"]:
        # A name may climb out of a profile, as in `../../shared-skills`, but not out of the scratch folder.
        link = (home / name).resolve()
        if link.is_relative_to(root.parent.resolve()) and not link.exists():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(real / name)
    for name in OF_THE_ROOT:
        if not (root / name).exists() and Path(job["root"], name).exists():
            (root / name).symlink_to(Path(job["root"], name))
    return home


def keep_off_disk(contents: dict[Path, bytes], home: Path) -> None:
    """Puts each file behind a link to one that has no name, and so ends with this process, however that ends."""
    unnamed: dict[str, Path] = {}

    def store(path: Path, content: bytes) -> None:
        if not os.path.isdir("/proc/self/fd"):
            # Elsewhere, all that open such a link share one position in the file.
            path.write_bytes(content)
            return
        if not path.is_symlink():
            with tempfile.TemporaryFile(dir=home) as file:
                path.symlink_to(f"/proc/{os.getpid()}/fd/{os.dup(file.fileno())}")
            unnamed[os.path.realpath(path)] = path
        path.write_bytes(content)

    def replace(source: Any, target: Any, **options: Any) -> None:
        """Hermes rewrites these files through a temporary one, and may do so at the place where the link leads."""
        path = unnamed.get(os.fsdecode(target), Path(os.fsdecode(target)))
        if path.parent != home or path.name not in CREDENTIALS:
            return rename(source, target, **options)
        content = Path(source).read_bytes()
        os.unlink(source)
        store(path, content)

    for path, content in contents.items():
        store(path, content)
    rename = os.replace
    setattr(os, "replace", replace)


def restore_paths(request: dict[str, Any], home: Path, job: dict[str, Any]) -> None:
    """Puts the real home where a request names the scratch one."""
    # Some schemas name the home, as Hermes shows it to people.
    real, user = Path(job["home"]), os.environ["HOME"]
    shown = f"~/{real.relative_to(user)}" if real.is_relative_to(user) else str(real)
    scratch = (find("display_hermes_home", "hermes_constants") or home.__str__)()
    tools = json.dumps(request["tools"]).replace(json.dumps(scratch)[1:-1], json.dumps(shown)[1:-1])
    request["tools"] = json.loads(tools)
    text = request["system"].replace(os.getcwd(), user)
    request["system"] = text.replace(str(home), job["home"]).replace(f"{job['scratch']}/home", job["root"])
