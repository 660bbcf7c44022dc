"""The command on a Python that lacks what Python on Windows lacks. No Windows is involved."""

import json
import subprocess
import sys

from funfair.daemon import paths
from funfair.daemon.cli import COMMANDS, PORTABLE

RUN_EACH = """
import os
os.supports_dir_fd.clear()  # by which shutil chooses how to remove a folder

import ctypes, json, select, selectors, shutil, signal, socket, subprocess, sys, tempfile, time
import asyncio, random, uuid  # these choose their ways by the platform's name, as they load

sys.modules.update(dict.fromkeys("fcntl termios pwd grp resource pty tty syslog".split()))
for module, names in {
    os: "geteuid getuid getgid chown fork uname killpg setsid sysconf O_NONBLOCK O_NOFOLLOW",
    socket: "AF_UNIX MSG_DONTWAIT MSG_NOSIGNAL",
    signal: "SIGHUP SIGKILL SIGQUIT SIGALRM SIGUSR1 SIGUSR2 SIGSTOP SIGTSTP SIGPROF setitimer",
    select: "poll POLLIN POLLOUT PIPE_BUF",
    time: "tzset clock_gettime",
}.items():
    for name in names.split():
        delattr(module, name)

from click.testing import CliRunner
from funfair.daemon.cli import main

results = [CliRunner().invoke(main, each, catch_exceptions=False) for each in json.load(sys.stdin)]
print(json.dumps([(result.exit_code, result.output) for result in results]))
"""


def test_a_command_works_or_says_that_it_needs_unix(tmp_path):
    (tmp_path / "bootfs").mkdir()
    for name in ("config.txt", "cmdline.txt", "user-data", "meta-data"):
        (tmp_path / "bootfs" / name).touch()
    working = [
        ["--help"],
        ["card", "bootfs"],
        ["new-game", "darts"],
        ["cards", "cards.pdf"],
        ["check", "--config", "starter", "--picture", "wires.svg"],
        *(["check", "--config", name] for name in paths.packaged_configs()),
    ]
    refused = [[name, "--sim", "x"] for name in COMMANDS if name not in PORTABLE]
    done = subprocess.run(
        [sys.executable, "-c", RUN_EACH],
        input=json.dumps(working + refused),
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    results = json.loads(done.stdout)
    for arguments, (status, output) in zip(working + refused, results, strict=True):
        if arguments in working:
            assert status == 0, output
        else:
            assert (status, "needs a Unix system" in output) == (1, True), output
    assert all(f"\n  {name} " in results[0][1] for name in COMMANDS)
    assert (tmp_path / "darts/darts.py").exists()
