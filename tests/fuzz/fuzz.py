"""Fuzzes the parsers with atheris. An input that finds a fault lands in found/, and is a test."""

import argparse
import logging
import subprocess
import sys
import tempfile
from pathlib import Path

import atheris

FOUND = Path(__file__).with_name("found")
NAMES = ("link", "xbee", "mp3", "varlink", "recording", "command", "venue")
NAMES += ("config", "boot", "backup", "state", "catalogue", "date", "picture", "card")
NAMES += ("redaction",)


def fuzz(name, seconds, corpus):
    with atheris.instrument_imports(include=["funfair"]):
        from fuzz_targets import TARGETS

        target, seeds = TARGETS[name]
        for number, seed in enumerate(seeds()):
            target(seed)  # drivers are imported on first use
            (corpus / str(number)).write_bytes(seed)
    logging.disable()
    flags = [f"-max_total_time={seconds}", "-timeout=20", f"-artifact_prefix={FOUND}/{name}-"]
    atheris.Setup(
        [sys.argv[0], *flags, "-verbosity=0", "-print_final_stats=1", str(corpus)], target
    )
    atheris.Fuzz()


def fuzz_in_a_process(name, seconds):
    """libFuzzer ends the process that it runs in."""
    with tempfile.TemporaryDirectory() as corpus:
        command = [sys.executable, __file__, name, f"--seconds={seconds}", f"--corpus={corpus}"]
        run = subprocess.run(command, capture_output=True, text=True, errors="replace")
    lines = (run.stdout + run.stderr).splitlines()
    if run.returncode:
        print(*(line for line in lines if not line.startswith("INFO")), sep="\n")
    inputs = next((line.split()[-1] for line in lines if "executed_units" in line), "no")
    print(f"{name}: {'a FAULT' if run.returncode else 'no fault'} in {inputs} inputs", flush=True)
    return run.returncode


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=NAMES)
    parser.add_argument("--seconds", type=int, default=180)
    parser.add_argument("--corpus", type=Path, help="fuzz one parser here, in this folder")
    options = parser.parse_args()
    FOUND.mkdir(exist_ok=True)
    if options.corpus:
        fuzz(options.names[0], options.seconds, options.corpus)
    sys.exit(max(fuzz_in_a_process(name, options.seconds) for name in options.names))
