"""Registered parameters, each of which is chosen by two controllers and then set by a third."""

from motivic.midi import DATA_ENTRY, PARAMETER_NUMBERS, RPN_COARSE, RPN_FINE

CONTROLLERS = frozenset({DATA_ENTRY, *PARAMETER_NUMBERS})
BEND_RANGE = 0
MPE_ZONE = 6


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
