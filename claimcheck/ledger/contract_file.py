"""Read a contract. contract.schema.json, beside this file, describes the same format."""

import json
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar, get_args

from claimcheck.errors import ClaimcheckError
from claimcheck.ledger.records import Binding, Proof, Role, Sort
from claimcheck.masking import excerpt

VERSION = 1
MOST_ITEMS = 1000
LONGEST_TEXT = 2000
_OUTSIDE = re.compile(r"^(?:[/\\~]|[A-Za-z]:)|(?:^|[/\\])\.\.(?:[/\\]|$)")
_CONTROL = re.compile(r"[\x00-\x1f]")

Choice = TypeVar("Choice", bound=str)


@dataclass(frozen=True, slots=True, kw_only=True)
class Term:
    """A requirement as a contract states it."""

    text: str
    sort: Sort
    proof: Proof | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ContractFile:
    terms: tuple[Term, ...]
    sources: tuple[Binding, ...]


def parse_contract(text: str) -> ContractFile:
    """A fault raises `ClaimcheckError`, naming the field."""
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise ClaimcheckError(f"not valid JSON: {error}") from error
    match document:
        case {"version": version} if version != VERSION or version is True:
            raise ClaimcheckError(f"version is {_shown(version)}, and this claimcheck reads version {VERSION}")
    fields = _object("the contract", document, ("version", "requirements"), ("sources", "$schema"))
    if "$schema" in fields:
        _text("$schema", fields["$schema"])
    terms = _list("requirements", fields["requirements"], least=1)
    sources = _list("sources", fields.get("sources", []), least=0)
    return ContractFile(
        terms=tuple(_term(f"requirements[{index}]", item) for index, item in enumerate(terms)),
        sources=tuple(_source(f"sources[{index}]", item) for index, item in enumerate(sources)),
    )


def project_path(where: str, value: object) -> str:
    """A path that by its spelling stays inside the project, with forward slashes."""
    path = _text(where, value)
    if _CONTROL.search(path):
        raise ClaimcheckError(f"{where} holds a control character; in JSON, write a backslash twice")
    if _OUTSIDE.search(path):
        raise ClaimcheckError(f"{where} must be relative and inside the project, not {_shown(path)}")
    return posixpath.normpath(path.replace("\\", "/"))


def _term(where: str, value: object) -> Term:
    fields = _object(where, value, ("text",), ("sort", "evidence"))
    proof = _proof(f"{where}.evidence", fields["evidence"]) if "evidence" in fields else None
    usual = "check" if proof and not proof.file else "deliverable"
    sort = _choice(f"{where}.sort", fields.get("sort", usual), get_args(Sort))
    return Term(text=_text(f"{where}.text", fields["text"]), sort=sort, proof=proof)


def _proof(where: str, value: object) -> Proof:
    fields = _object(where, value, (), ("command", "file", "site"))
    if len(fields) != 1:
        raise ClaimcheckError(f"{where} must have exactly one of command, file and site")
    if "command" in fields:
        return Proof(command=_text(f"{where}.command", fields["command"]))
    if "file" in fields:
        return Proof(file=project_path(f"{where}.file", fields["file"]))
    site = _text(f"{where}.site", fields["site"])
    if not re.fullmatch(r"[A-Za-z0-9.-]+", site):
        raise ClaimcheckError(f"{where}.site must be a host name such as example.com, not {_shown(site)}")
    return Proof(site=site.lower().removeprefix("www."))


def _source(where: str, value: object) -> Binding:
    fields = _object(where, value, ("path", "role"), ("sha256",))
    digest = _text(f"{where}.sha256", fields["sha256"]) if "sha256" in fields else ""
    if digest and not re.fullmatch(r"[0-9A-Fa-f]{64}", digest):
        raise ClaimcheckError(f"{where}.sha256 must be 64 hexadecimal digits")
    role = _choice(f"{where}.role", fields["role"], get_args(Role))
    return Binding(path=project_path(f"{where}.path", fields["path"]), role=role, sha256=digest.lower())


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """`json` keeps only the last of two equal keys, which would lose requirements without a word."""
    fields: dict[str, object] = {}
    for key, value in pairs:
        if key in fields:
            raise ClaimcheckError(f"the key {_shown(key)} stands twice in one object")
        fields[key] = value
    return fields


def _object(where: str, value: object, required: Sequence[str], optional: Sequence[str]) -> Mapping[str, object]:
    if not isinstance(value, dict):
        raise ClaimcheckError(f"{where} must be an object")
    known = (*required, *optional)
    if unknown := [key for key in value if key not in known]:
        raise ClaimcheckError(f"{where} has the unknown key {_shown(unknown[0])}; it takes {', '.join(known)}")
    if missing := [key for key in required if key not in value]:
        raise ClaimcheckError(f"{where} lacks {' and '.join(missing)}")
    return value


def _list(where: str, value: object, *, least: int) -> Sequence[object]:
    if not isinstance(value, list) or not least <= len(value) <= MOST_ITEMS:
        raise ClaimcheckError(f"{where} must be a list of {least} to {MOST_ITEMS:,} items")
    return value


def _text(where: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip() or len(value) > LONGEST_TEXT:
        raise ClaimcheckError(f"{where} must be a string of 1 to {LONGEST_TEXT:,} characters that is not blank")
    return value


def _choice(where: str, value: object, choices: Sequence[Choice]) -> Choice:
    for choice in choices:
        if value == choice:
            return choice
    raise ClaimcheckError(f"{where} must be one of {', '.join(choices)}, not {_shown(value)}")


def _shown(value: object) -> str:
    return "a list or object" if isinstance(value, list | dict) else excerpt(json.dumps(value, ensure_ascii=False), 80)
