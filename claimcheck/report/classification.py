"""A classified message as JSON."""

from dataclasses import asdict

from claimcheck.masking import mask
from claimcheck.nlp.records import Classification


def classification_json(found: Classification) -> dict[str, object]:
    return {
        "done": found.done,
        "done_probability": round(found.done_probability, 3),
        "kinds": found.kinds,
        "waiting": found.waiting,
        "deferred": found.deferred,
        "known_language": found.known_language,
        "sentences": [
            {"text": mask(s.text), "act": s.act, "probability": round(s.probability, 3), "kinds": s.kinds}
            for s in found.sentences
        ],
        "results": [{name: masked(value) for name, value in asdict(result).items()} for result in found.results],
    }


def masked(value: object) -> object:
    if isinstance(value, list | tuple | frozenset):
        return [masked(item) for item in (sorted(value) if isinstance(value, frozenset) else value)]
    return mask(value) if isinstance(value, str) else value
