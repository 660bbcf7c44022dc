"""Plays one game of Snake over the control socket: python snake_bot.py SOCKET."""

import json
import socket
import sys
import time

BUTTONS = {(-1, 0): "red", (0, -1): "green", (0, 1): "yellow", (1, 0): "blue"}

cabinet = socket.socket(socket.AF_UNIX)
cabinet.connect(sys.argv[1])


def call(method, **parameters):
    """A request and its reply are each JSON, with a zero byte at the end."""
    request = {"method": f"org.funfair.control.{method}", "parameters": parameters}
    cabinet.sendall(json.dumps(request).encode() + b"\0")
    received = b""
    while not received.endswith(b"\0"):
        received += cabinet.recv(65536) or sys.exit("The cabinet has gone.")
    reply = json.loads(received[:-1])
    if "error" in reply and method != "Press":  # a stop cancels a press that is on its way
        sys.exit(f"{method} was refused: {reply['parameters']}")
    return reply["parameters"]


def best_step(body, apple):
    """Choose the step that ends nearest to the apple without hitting the snake's body."""

    def badness(step):
        x, y = body[0][0] + step[0], body[0][1] + step[1]
        return [x, y] in body, abs(x - apple[0]) + abs(y - apple[1])

    return min(BUTTONS, key=badness)


call("Select", game="snake")
call("Start", player="Bot")
seen = None
while (status := call("Status"))["phase"] == "playing":
    if (snake := status["details"]) != seen:
        seen = snake
        call("Press", button=BUTTONS[best_step(snake["body"], snake["apple"])], seconds=0)
    time.sleep(0.02)
print(status["last_result"])
