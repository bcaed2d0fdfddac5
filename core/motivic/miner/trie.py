"""The pattern prefix tree (Lartillot, section 11.2.3).

Only an exhaustive search builds it. Live, a construct's places are all that is needed.
"""

from collections.abc import Iterator

from motivic.note import Description


class Node:
    """The pattern whose steps lead from the root to here."""

    __slots__ = ("children", "length", "parent", "places", "step")

    def __init__(self, parent: Node | None = None, step: Description = ()) -> None:
        self.parent, self.step = parent, step
        self.length: int = parent.length + 1 if parent else 0
        self.children: dict[Description, Node] = {}
        self.places = 0
        """Where its occurrences end."""

    def child(self, step: Description) -> Node:
        """Recognise the pattern that goes on with this step or, if there is none, discover it."""
        if step not in self.children:
            self.children[step] = Node(self, step)
        return self.children[step]

    def path(self) -> list[Node]:
        """Its prefixes, from the first step to itself."""
        nodes, node = [], self
        while node.parent:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]

    def closed(self) -> Iterator[Node]:
        """The patterns below, but for prefixes that always go on in one way."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            children = node.children.values()
            waiting += reversed(children)
            count = node.places.bit_count()
            if count and all(child.places.bit_count() < count for child in children):
                yield node
