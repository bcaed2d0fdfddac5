"""The voices under the tune."""

from motivic.note import Note


class Voices:
    def is_bass(self, note: Note, now: float) -> bool:
        return True

    def inner(self, notes: list[Note], tune: Note | None, now: float) -> Note | None:
        return None
