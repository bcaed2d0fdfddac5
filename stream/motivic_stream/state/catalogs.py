"""Keeps a catalog in step with the cues, where there is no analyzer to ask."""

from msgspec.structs import replace

from motivic import Event, events
from motivic.catalog import Catalog, KnownMotive, KnownSection


def after_cue(catalog: Catalog, event: Event) -> Catalog:
    """It then has the motive or section that the event tells of, or lacks the forgotten one."""
    match event:
        case events.Motive(phase="discovered" | "completed", notes=[_, *_]):
            motives = {motive.id: motive for motive in catalog.motives}
            motive = motives.get(event.id) or _first_heard(event)
            motives[event.id] = replace(
                motive, name=event.name, count=event.count, salience=event.salience
            )
            next_id = max(catalog.next_id, event.id + 1)
            return replace(catalog, motives=tuple(motives.values()), next_id=next_id)
        case events.Forgotten():
            return replace(catalog, motives=tuple([m for m in catalog.motives if m.id != event.id]))
        case events.Section():
            sections = {section.id: section for section in catalog.sections}
            section = sections.get(event.id) or KnownSection(id=event.id, count=0, seconds=0.0)
            sections[event.id] = replace(section, name=event.name, count=event.count)
            next_id = max(catalog.next_section_id, event.id + 1)
            return replace(catalog, sections=tuple(sections.values()), next_section_id=next_id)
    return catalog


def _first_heard(event: events.Motive) -> KnownMotive:
    first = event.earlier[0] if event.earlier else event.notes
    notes = tuple([(round(onset - first[0][0], 4), pitch) for onset, pitch in first])
    return KnownMotive(id=event.id, notes=notes, section=event.section, count=0, salience=0.0)
