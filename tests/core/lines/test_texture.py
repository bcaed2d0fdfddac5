from motivic.lines.texture import Texture
from motivic.note import Note


def test_a_held_key_counts_even_if_the_caller_reuses_the_stroke():
    texture, held = Texture(), Note(0, 72, 80, 1)
    texture.hear(stroke := [held], 0)
    stroke.clear()
    for onset in (0.5, 1.0):
        texture.hear([Note(onset, 60, 80, 1, key_up=onset + 0.1)], onset)
    assert [key.note for key in texture.held] == [held]
    assert not texture.is_solo
