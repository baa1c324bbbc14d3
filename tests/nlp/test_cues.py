"""The quick search in lower case finds what the pattern itself would."""

import pytest

from claimcheck.nlp.languages import _Cue, cues_for


@pytest.mark.parametrize(
    ("source", "text", "shown"),
    [
        (r"\bI've RUN\b", "i’ve Run it", True),
        (r"a\Sb\W\Z", "A-B!", True),
        (r"a\Sb", "A B", False),
        (r"(?<!un)Done\b", "Undone, DONE", True),
        (r"(?-i:CODE) passes", "CODE Passes", True),
        (r"(?-i:CODE) passes", "code passes", False),
        ("[А-Я]{2} İyi", "всё IYI", False),
        ("[А-Я]{2} iyi", "да İYı", True),
    ],
)
def test_a_cue_ignores_case_unless_it_says_otherwise(source, text, shown):
    cue = _Cue(source)
    assert (cue.is_in(text), any(cue.find_all(text)), bool(cue.pattern.search(text))) == (shown, shown, shown)


@pytest.mark.parametrize(
    ("text", "languages"),
    [
        ("All 12 tests pass — done ✓", {"en"}),
        ("Alle Tests bestanden.", {"de", "en"}),
        ("Build sin errores.", {"en", "es"}),
        ("完成", {"en", "zh"}),
        ("完成 しました", {"en", "ja"}),
        ("x" * 50 + "통과", {"en", "ko"}),
    ],
)
def test_a_text_gets_the_cues_of_the_languages_whose_marks_it_shows(text, languages):
    assert set(cues_for(text).languages) == languages
