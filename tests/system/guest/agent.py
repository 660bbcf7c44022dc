"""The laptop's hands in the guest: it evaluates each line of the serial port, in guest.py."""

import json
import os
import traceback
import tty

import guest
import work

port = os.open("/dev/ttyS1", os.O_RDWR | os.O_NOCTTY)
tty.setraw(port)


def say(**message):
    print(json.dumps(message), flush=True)


say(value="ready")
with open(port) as lines:
    for line in lines:
        try:
            say(value=eval(line, vars(guest) | {"say": say, "work": work}))
        except Exception:
            say(error=traceback.format_exc(-2))
