"""Messages become notes, and the notes that are music become strokes."""

from motivic.notes.keyboard import Keyboard
from motivic.notes.kits import Kits
from motivic.notes.receiver import Receiver
from motivic.notes.settings import NoteSettings
from motivic.notes.strokes import Strokes
from motivic.notes.zones import Zones

__all__ = ["Keyboard", "Kits", "NoteSettings", "Receiver", "Strokes", "Zones"]
