"""The two things that the installer asks of `funfair`: its completion, and `check --json`."""

import json
import os
import sys
import tomllib
from pathlib import Path


def main():
    if completion := os.environ.get("_FUNFAIR_COMPLETE"):
        print(completion)
    else:
        config = tomllib.loads(Path(sys.argv[sys.argv.index("--config") + 1]).read_text())
        print(json.dumps({"devices": list(config.get("devices", {}))}))
