from motivic import trees
from motivic.phrases.models import FOLDER
from tests.core.phrases.playing import TWINKLE, notes_of
from training.phrase_data import FOLDS, heard
from training.phrases import UNTRAINED, gather


def test_training_records_the_very_features_that_the_shipped_models_read():
    notes = [[note.onset, note.end - note.onset, note.pitch, 80] for note in notes_of(TWINKLE)]
    melody = heard("song", {"id": "twinkle", "notes": notes, "phrase_starts": range(0, 42, 7)})
    for examples in gather([melody], [UNTRAINED] * FOLDS):
        assert tuple(examples.features) == trees.load(FOLDER / f"{examples.name}.json").features
        right = sum(answer.begins_phrase for answer in examples.answers)
        assert right >= 5 if examples.name == "ending" else right == 5, "it is asked more than once"
