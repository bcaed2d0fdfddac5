"""Worked examples of finalisation and ballooning. A bar is a phrase start, a dash a long wait."""

import pytest

from motivic.phrases.arrival import Arrival
from motivic.phrases.groups import has_match
from motivic.phrases.regrouping import Regrouping

THRESHOLD = 0.4
PITCHES = dict(
    zip("CDEFGABcdefgab", (0, 2, 4, 5, 7, 9, 11, 12, 14, 16, 17, 19, 21, 23), strict=True)
)


def arrivals_of(text, sureness=0.01):
    arrivals, wait, opens = [], 0.25, True
    for sign in text.replace(" ", ""):
        if sign == "-":
            wait += 0.5
        elif sign == "|":
            opens = True
        else:
            pitch, chance = PITCHES[sign], THRESHOLD + (sureness if opens else -sureness)
            interval = pitch - arrivals[-1].pitch if arrivals else 0
            arrivals.append(
                Arrival(
                    len(arrivals), 0, pitch, interval, wait, pulse=0.25, chance=chance, opens=opens
                )
            )
            wait, opens = 0.25, False
    return arrivals


def regrouped(text, sureness=0.01):
    """The notes with their new bars, and the reasons for the changes."""
    arrivals, reasons = arrivals_of(text, sureness), []

    def revise(change):
        reasons.append(change.reason)
        for arrival in (*change.added, *change.removed):
            arrival.opens = arrival in change.added

    regrouping = Regrouping(arrivals[0], revise)
    for arrival in arrivals[1:]:
        regrouping.hear(arrival, THRESHOLD)
    regrouping.settle(THRESHOLD)
    names = {pitch: name for name, pitch in PITCHES.items()}
    return "".join("|" * arrival.opens + names[arrival.pitch] for arrival in arrivals)[1:], reasons


def test_groups_match_in_another_key_and_with_a_wrong_note_but_not_with_another_shape():
    theme = arrivals_of("CEGcGECDE")
    assert has_match(theme, [arrivals_of("FAcfcAFGA")])
    assert has_match(theme, [arrivals_of("CEGeGECDE")])
    assert not has_match(theme, [arrivals_of("cBAGABcCc")])


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        ("CDEF | G- cBAG", "CDEFG|cBAG", "boundary split"),
        ("CDEFG- c | BAGF", "CDEFG|cBAGF", "boundary split"),
        # The first side joins its neighbour, since that makes the opening phrase again.
        ("CEGcGE- | BAGABd- | CEGc | GE- aFaFa", "CEGcGE|BAGABd|CEGcGE|aFaFa", "mid-point split"),
        # Here it makes nothing known, so the residue stands alone.
        ("CEGcGE- | BAGABd- | CDCD | bb- aFaF", "CEGcGE|BAGABd|CDCD|bb|aFaF", "mid-point split"),
    ],
)
def test_finalisation(before, after, reason):
    assert regrouped(before) == (after, [reason])


def test_ballooning_joins_fragments_that_are_heard_whole_elsewhere():
    text = "CEGcG | BAGABd | gfedcB | aFaFaF | CEG | cG | BAGABd"
    assert regrouped(text) == ("CEGcG|BAGABd|gfedcB|aFaFaF|CEGcG|BAGABd", ["ballooning"])


def test_ballooning_leaves_fragments_that_make_nothing_known():
    assert regrouped("CEGcG | BAGABd | gfedcB | aFaFaF | bCb | Cb | BAGABd")[1] == []


def test_ballooning_waits_until_the_music_is_fragmented():
    assert regrouped("CEGcGE | BAGABd | gfedcB | aFaFaF | CEGc | GE | BAGABd")[1] == []


def test_a_sure_model_is_not_overruled():
    assert regrouped("CDEF | G- cBAG", sureness=0.3) == ("CDEF|GcBAG", [])
