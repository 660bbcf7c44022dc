"""What the owner puts on the card."""

import io
import zipfile

from machine import SYSTEM, funfair

INSTANCE = "rpi-imager-1793895500719"
FROM_IMAGER = f"ds=nocloud;i={INSTANCE}"
KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA owner"
# In the shape that Raspberry Pi Imager 2 gives them. The guest has no network, and the last
# four keys spare it some time.
IMAGERS_FILES = {
    "cmdline.txt": f"console=tty1 rootwait {FROM_IMAGER}\n",
    "meta-data": f"instance-id: {INSTANCE}\n",
    "network-config": "network: {config: disabled}\n",
    "user-data": f"""#cloud-config
hostname: museum
manage_etc_hosts: true
users:
- name: maker
  shell: /bin/bash
  ssh_authorized_keys: ["{KEY}"]
bootcmd:
- [touch, /run/owners-bootcmd]
runcmd:
- [touch, /root/owners-runcmd]
apt: {{preserve_sources_list: true}}
locale: false
resize_rootfs: false
ssh_genkeytypes: []
""",
}
CONFIG = (SYSTEM / "laptop/card.toml").read_text()
# With nothing moving on its screen, the guest has more time for other work.
STILL = 'game = "tap"\n' + CONFIG.replace("after_seconds = 30", "after_seconds = 3000")
TAP = (SYSTEM / "laptop/tap.py").read_text()


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())


def as_notepad_saves(text):
    return text.replace("\n", "\r\n").encode("utf-8-sig")


def run_card(boot, *options):
    result = funfair("card", boot, *options)
    assert result.returncode == 0, result.stderr


def put_release(boot, version, code=""):
    """The laptop's Funfair under another number, with `code` run when the daemon is imported."""
    run_card(boot)
    wheel = boot / "funfair/funfair.whl"
    additions = {"funfair/daemon/__init__.py": f'VERSION = "{version}"\n'}
    additions["funfair/daemon/service.py"] = code
    with zipfile.ZipFile(io.BytesIO(wheel.read_bytes())) as old, zipfile.ZipFile(wheel, "w") as new:
        for member in old.infolist():
            text = old.read(member)
            if member.filename.endswith("daemon/__init__.py"):
                text = text.replace(b"VERSION =", b"_ =")
            new.writestr(member, text + additions.get(member.filename, "").encode())


def hasten(pi):
    """With Funfair's libraries already in the system, an install has only Funfair to unpack."""
    with pi.system_in_a_laptop() as run:
        run(
            "python3 -m pip install --quiet --compile --break-system-packages --no-deps "
            "--root-user-action ignore --ignore-installed "
            "$(/opt/funfair/current/bin/python -m pip freeze --local | grep -v ^funfair)"
        )
        run("python3 -m compileall -q /opt/funfair/current/lib")
