"""The ways in which a model says that it does not have an answer, as patterns over lower-case text."""

_NOT = r"(?:n't|\bnot|\bcannot|\bnever|\bunable to|\bno longer)"
_ADVERB = r"(?: (?:\w+ly|yet|ever|quite|been|be|able to|seem to)){0,3}"
_HAVING = (
    "know|recall|remember|have|see|find|tell|say|determine|confirm|access|sure|certain|aware|told|given|give|shared?"
    "|available|mention(?:ed)?|specif(?:y|ied)|provided?|stated?|included?|contain|recorded|listed"
)

ADMISSIONS = (
    rf"{_NOT}{_ADVERB} (?:{_HAVING})\b",
    r"\bno (?:\w+ )?(?:idea|record|information|mention|memory|access|way|details?)\b",
    r"(?:n't|\bnot) in (?:the|our|this|my) (?:summary|conversation|context|notes)\b",
    r"\b(?:unknown|unsure|forgot|forgotten)\b",
    r"\b(?:remind|tell) me\b",
    r"\b(?:could|can) you (?:please )?(?:share|provide|repeat)\b",
)
