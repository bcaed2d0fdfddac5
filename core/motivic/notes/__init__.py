"""Messages become notes, and notes become strokes."""

from motivic.notes.keyboard import Keyboard
from motivic.notes.settings import NoteSettings
from motivic.notes.strokes import Strokes

__all__ = ["Keyboard", "NoteSettings", "Strokes"]
