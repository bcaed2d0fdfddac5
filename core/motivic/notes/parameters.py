"""Registered parameters, each of which is chosen by two controllers and then set by a third."""

DATA_ENTRY, NRPN_FINE, NRPN_COARSE, RPN_FINE, RPN_COARSE = 6, 98, 99, 100, 101
CONTROLLERS = frozenset({DATA_ENTRY, NRPN_FINE, NRPN_COARSE, RPN_FINE, RPN_COARSE})
BEND_RANGE, MPE_ZONE = 0, 6


class Parameters:
    def __init__(self) -> None:
        self._selected: dict[int, dict[int, int]] = {}

    def control(self, channel: int, controller: int, value: int) -> int | None:
        """Take one of `CONTROLLERS`. Returns the parameter that it sets to this value, if any."""
        selected = self._selected.setdefault(channel, {})
        if controller in (RPN_COARSE, RPN_FINE):
            selected[controller] = value
        elif controller != DATA_ENTRY:
            selected.clear()
        elif selected.get(RPN_COARSE) == 0:
            return selected.get(RPN_FINE)
        return None
