from motivic.miner.network import Network
from tests.core.miner.tunes import SCALE, line, patterns

C, D, E, F, G, A, B = SCALE.values()
THEME = [C, C, G, G, A, A, G, G, F, F, E, E, D, D, E, C], [4] * 13 + [3, 1, 8]
# Each note of the theme is reached through a short neighbour, as in Fig. 11.12.
VARIATION = (
    [C, E, G, B, A, A - 1, G, D, E, F, F + 1, E, C + 1, D, B - 12, C],
    [7, 1, 7, 1, 7, 1, 6, 1, 1, 7, 1, 7, 1, 7, 1, 8],
)


def connections(pitches, lengths):
    """(from, to) for each connection above the surface, counting notes from 1."""
    network, notes, found = Network(8), [], set()
    for index, note in enumerate(line(pitches, lengths)):
        note.index, note.ioi = index, lengths[index - 1] if index else 0
        notes.append(note)
        distances = network.from_meta_note(notes) + network.into_head(notes, lengths[index])
        found |= {(index + 1 - distance, index + 1) for distance in distances}
    return found


def test_figure_11_12_heads_connect_to_the_note_before_and_the_first_of_their_group():
    found = connections([60, 61, 62, 63, 64, 65, 66, 67, 68], [2, 1, 2, 1, 2, 4, 2, 2, 4])
    assert found == {(1, 3), (3, 5), (1, 6), (6, 9), (7, 9)}


def test_a_group_that_opens_with_a_smaller_one_connects_that_ones_head():
    assert connections([60, 61, 62, 63, 64], [8, 1, 2, 2, 8]) == {(1, 3), (1, 5), (3, 5)}


def test_figure_11_11_repeated_notes_are_one_meta_note():
    assert {(1, 3), (3, 5), (5, 7), (7, 9), (9, 11), (11, 13), (13, 16)} <= connections(*THEME)


def test_the_theme_is_found_in_its_ornamented_variation():
    def tunes(**changes):
        found = patterns(line(*THEME), line(*VARIATION, channel=2), **changes)
        return [[[pitch for _, pitch in notes] for notes in p.occurrences] for p in found]

    twinkle = [C, G, A, G, F, E, D, C]
    assert [twinkle, twinkle] in tunes(ornament=8)
    assert [twinkle, twinkle] not in tunes()


def test_a_motive_that_is_always_ornamented_alike_is_closed_only_with_its_ornament():
    motive, lengths = [C, E, G, B, A], [7, 1, 7, 1, 8]
    found = patterns(line(motive, lengths), line(motive, lengths, channel=2), ornament=8)
    assert [len(p.description) for p in found] == [5]
