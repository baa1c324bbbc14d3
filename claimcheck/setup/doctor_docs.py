"""Does Codex read all of the project's AGENTS.md chain?"""

from collections.abc import Iterator
from pathlib import Path

from claimcheck.errors import ClaimcheckError
from claimcheck.hosts import HOSTS
from claimcheck.masking import excerpt
from claimcheck.setup.checkup import Checkup
from claimcheck.setup.hooks_file import hosts_present

TOPIC = "Codex AGENTS.md"


def check_codex_docs(project: Path) -> Iterator[Checkup]:
    if HOSTS["codex"] not in hosts_present():
        return
    from claimcheck.hosts.codex_docs import chain_report

    try:
        chain = chain_report(project)
    except ClaimcheckError as error:
        yield Checkup(TOPIC, "note", str(error), "mend that file")
        return
    size = f"{chain.size:,} bytes against a project_doc_max_bytes of {chain.limit:,}"
    if lost := chain.first_lost:
        detail = f'{size}; first cut off, at {lost.path}:{lost.line}: "{excerpt(lost.text, 200)}"'
        fix = f"shorten the files, or set project_doc_max_bytes = {chain.size} or more in Codex's config.toml"
        yield Checkup(TOPIC, "note", detail, fix)
    elif chain.files:
        yield Checkup(TOPIC, "ok", size)
