"""Any command in a form that can be stored, or sent to another process."""

import msgspec

from motivic.commands import Command
from motivic_stream.requests import REQUESTS

_ACTIONS = {kind: action for action, kind in REQUESTS.items()}


class PackedCommand(msgspec.Struct, frozen=True):
    """As a request: its action, and its payload in JSON."""

    action: str
    payload: str

    def unpack(self) -> Command:
        """Raises ValueError unless it is a command, with values in their ranges."""
        if self.action not in REQUESTS:
            raise ValueError(f"there is no command {self.action[:40]!r}")
        return msgspec.json.decode(self.payload, type=REQUESTS[self.action])


def pack(command: Command) -> PackedCommand:
    if type(command) not in _ACTIONS:
        raise TypeError(f"{command!r} is not a command of motivic.commands")
    return PackedCommand(_ACTIONS[type(command)], msgspec.json.encode(command).decode())
