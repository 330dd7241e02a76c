from imsurreal.grammar.punctuation.hanging import rehung_marks

# yet , the owl hunts .
HEADS = {1: 5, 2: 1, 3: 4, 4: 5, 5: 0, 6: 5}


def test_a_sound_mark_keeps_its_head():
    assert rehung_marks(HEADS, [2, 6]) == {}


def test_a_mark_apart_from_its_phrase_gets_the_nearest_sound_head():
    assert rehung_marks(HEADS | {6: 3}, [2, 6]) == {6: 5}


def test_a_mark_inside_another_phrase_joins_it():
    assert rehung_marks({1: 3, 2: 4, 3: 4, 4: 0}, [2]) == {2: 1}  # the , owl hunts
