"""Makes other people's text fit to show and to send."""


def legible(name: str) -> str:
    """A file's name or an argument, with U+FFFD for each byte that is not UTF-8."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def printable(text: str) -> str:
    """The text on one line, with control characters spelt out."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
