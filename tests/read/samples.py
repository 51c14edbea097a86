"""What the tests of several readers share."""

import json
from pathlib import Path

from dumps import REPO, SAMPLES, at, comment, pull, run, write

URL = f"https://github.com/{REPO}"
API = f"https://api.github.com/repos/{REPO}"
LINKS = (SAMPLES / "cuda-python-289.txt").read_text("utf-8")
BACKUP = json.dumps(pull(1, comment("ben", at(2), "Café, naïve – ok")), indent=1, ensure_ascii=False)


def warnings_for(**files):
    result = run("export", write(Path("dumps"), BACKUP, **files))
    assert result.exit_code == 0
    return [line for line in result.stderr.splitlines() if line.startswith("warning: ")]
