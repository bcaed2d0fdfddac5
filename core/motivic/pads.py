"""The drum kit, by General MIDI key."""

KICKS = (35, 36)
SNARES = (38, 40, 37, 39)
"""With the side stick and the clap."""
TOMS = (41, 43, 45, 47, 48, 50, 58)
CRASHES = (49, 52, 55, 57)
TIMEKEEPERS = (22, 26, 42, 46, 51, 53, 59, 54, 69, 70, 82)
"""Hi-hats (with the edge zones of electronic kits), rides, tambourine and shakers."""
HI_HAT_PEDAL = (44,)
ZONES = {22: 42, 26: 46, 35: 36, 40: 38, 50: 48, 47: 45, 58: 43, 55: 49, 52: 57, 53: 51, 59: 51}
"""The key of each edge, rim and bell of an electronic kit, and that of its pad."""


def pad_of(key: int) -> int:
    return ZONES.get(key, key)
