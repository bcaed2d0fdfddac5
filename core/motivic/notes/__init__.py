"""Messages become notes."""

from motivic.notes.keyboard import Keyboard
from motivic.notes.settings import NoteSettings

__all__ = ["Keyboard", "NoteSettings"]
