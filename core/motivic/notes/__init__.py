"""Messages become notes, and the notes that are music become strokes."""

from motivic.notes.channels import Channels
from motivic.notes.keyboard import Keyboard
from motivic.notes.receiver import Receiver
from motivic.notes.settings import NoteSettings
from motivic.notes.strokes import Strokes

__all__ = ["Channels", "Keyboard", "NoteSettings", "Receiver", "Strokes"]
