"""Stands in for the matrix library, which needs a Pi.

It asks the kernel for what the library asks for, so it fails if the helper's sandbox is too tight.
"""

import os
from pathlib import Path
from types import SimpleNamespace

RGBMatrixOptions = SimpleNamespace


class RGBMatrix:
    def __init__(self, options):
        os.close(os.open("/dev/mem", os.O_RDWR | os.O_SYNC))
        for file in ("/proc/cpuinfo", "/proc/modules", "/sys/devices/system/cpu/isolated"):
            Path(file).read_text()
        Path("/proc/sys/kernel/sched_rt_runtime_us").write_text("990000")
        os.sched_setaffinity(0, {0})
        os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(99))
        os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))
        self._lit = False

    def CreateFrameCanvas(self):  # noqa: N802
        return self

    def SetImage(self, image):  # noqa: N802
        if not self._lit and image.getbbox():
            self._lit = True
            print(f"panel lit at {image.width}x{image.height}", flush=True)

    def SwapOnVSync(self, canvas):  # noqa: N802
        return canvas

    def Clear(self):  # noqa: N802
        print("panel blanked", flush=True)
