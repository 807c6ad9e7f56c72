"""The text passed to `python -c`. The job, with the other modules' source, arrives on stdin: no file is needed."""

import json
import sys
import types

job = json.loads(sys.stdin.buffer.readline())
for given in job["modules"]:
    name = given["name"]
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(given["source"], name, "exec"), module.__dict__)
sys.modules["lean_main"].main(job)
