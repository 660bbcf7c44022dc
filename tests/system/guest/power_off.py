"""Work the staff menu's last item with the cabinet's own buttons."""

from guest import call, hold, status

START, SELECT, STOP = 7, 8, 18
ITEMS_BEFORE_POWER = 8

call("control.Stop")
hold(STOP, SELECT, seconds=5.5)
assert status()["screen"] == "staff", status()
for pin in [SELECT] * ITEMS_BEFORE_POWER + [START] * 2:
    hold(pin)
