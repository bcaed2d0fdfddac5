from motivic.events import RankedMotive
from motivic.ranking import select


def ranked(id, salience, length, *starts, name=None):
    occurrences = tuple(tuple((start + i, 60) for i in range(length)) for start in starts)
    return RankedMotive(
        id=id, name=name, salience=salience, count=len(starts), occurrences=occurrences, hearings=()
    )


def test_the_summary_keeps_every_scale_and_no_near_duplicates():
    section, cell = ranked(1, 0.9, 100, 0, 200), ranked(2, 0.5, 4, 0, 20, 200, 220)
    same_cell, part = ranked(3, 0.4, 5, 0, 20, 200), ranked(4, 0.8, 40, 10, 210)
    straddling, named = ranked(5, 0.7, 40, 80, 280), ranked(6, 1, 4, 0, name="call")
    chosen = select([cell, same_cell, part, section, straddling, named])
    assert [motive.id for motive in chosen] == [6, 1, 2]


def test_a_long_passage_does_not_put_out_the_theme_that_it_straddles():
    theme, passage = ranked(1, 0.85, 20, 0, 20, 400, 420), ranked(2, 0.55, 200, 10, 410)
    assert [motive.id for motive in select([passage, theme])] == [1, 2]
