"""Gather all that a verdict depends on besides the record."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from claimcheck.context import Context
from claimcheck.ledger.rules_files import locate
from claimcheck.nlp.model import Model, load_model
from claimcheck.settings import Settings
from claimcheck.state import snapshots
from claimcheck.state.contracts import contracts_for
from claimcheck.state.controls import controls_of, muted_in
from claimcheck.state.dropped import dropped_rules
from claimcheck.state.examples import with_examples
from claimcheck.state.folder import state_dir
from claimcheck.state.plans import plans_now
from claimcheck.state.settings_file import load_settings


def context_for(project: Path | str, session_id: str | None = None, *, live: bool = True, host: str = "") -> Context:
    """The context of a session that works in the folder `project`.

    A live session's settings and rules files are stored for later audits. An audit (`live=False`) writes nothing and
    reads none of today's rules files; it uses today's settings only for a session that the hook never saw.
    """
    if not session_id:
        files = snapshots.rules_now(project) if live else ()
        settings = load_settings(project)
        return Context(settings=settings, model=project_model(settings), files=files)
    if live:
        settings = load_settings(project)
        snapshots.store_settings(session_id, settings)
        files = snapshots.rules_in_force(project, session_id, host)
    else:
        stored = snapshots.stored_settings(session_id, project)
        if stored and stored.examples and not Path(stored.examples).is_file():
            stored = replace(stored, examples="")  # like a retrained model, examples are today's
        settings = stored or load_settings(project)
        files = snapshots.stored_rules(session_id) or ()
    by_folder = [(locate(rules.path, str(project))[1], rules.text) for rules in files]
    contracts = contracts_for(session_id, live=live)
    return Context(
        settings=settings,
        model=project_model(settings),
        controls=controls_of(session_id),
        files=files,
        contracts=contracts,
        muted=muted_in(session_id),
        dropped=dropped_rules(project, session_id, by_folder, live=live),
        plans=plans_now(project, contracts) if live else (),
    )


def project_model(settings: Settings) -> Model | None:
    """The user's model, with the examples that the project's settings name."""
    model = user_model()
    return with_examples(model or load_model(), Path(settings.examples)) if settings.examples else model


def user_model() -> Model | None:
    """The model that the user retrained, if any. It stays the same object until its files change."""
    folder = state_dir() / "model"
    try:
        stamp = tuple(sorted((path.name, path.stat().st_mtime_ns) for path in folder.iterdir()))
    except (FileNotFoundError, NotADirectoryError):
        return None
    return _load(folder, stamp) if stamp else None


@lru_cache(maxsize=1)
def _load(folder: Path, stamp: tuple[tuple[str, int], ...]) -> Model:
    return load_model(folder)
