"""Where the config, the socket and the state are, unless a flag says otherwise."""

import os
import warnings
from importlib import resources
from pathlib import Path

SYSTEM_CONFIG = Path("/etc/funfair/funfair.toml")
SYSTEM_GAMES = Path("/etc/funfair/games")
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp")  # an owner's, beside the config
SYSTEM_SOCKET = Path("/run/funfair/control.sock")
SYSTEM_STATE = Path("/var/lib/funfair")


def packaged_configs() -> dict[str, Path]:
    folder = Path(str(resources.files("funfair.config") / "funfair.toml")).parent
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def whole_cabinet_config() -> Path:
    return packaged_configs()["funfair"]


def user_socket() -> Path:
    import platformdirs

    # Without XDG_RUNTIME_DIR it warns, and picks a private folder that serves just as well.
    with warnings.catch_warnings(action="ignore"):
        return platformdirs.user_runtime_path("funfair") / "control.sock"


def user_state() -> Path:
    import platformdirs

    return platformdirs.user_state_path("funfair")


def runs_for_the_system(simulate: bool) -> bool:
    """A simulated cabinet keeps out of the real one's folders, even under sudo."""
    return os.geteuid() == 0 and not simulate
