"""A verdict's claims as an audit counts them."""

from dataclasses import replace

from claimcheck.history.records import AuditedClaim
from claimcheck.masking import excerpt
from claimcheck.outcomes import Claim, Evidence, Verdict

TEXT_WIDTH = 300
_DETAIL_WIDTH = 600


def audited_claims(verdict: Verdict) -> tuple[AuditedClaim, ...]:
    claims = [_audited(claim) for claim in verdict.claims]
    claims = [_held_to_requirements(claim, verdict) if claim.kind == "completion" else claim for claim in claims]
    results = [claim for claim in claims if claim.kind != "completion"]
    return tuple(claim for claim in claims if claim.kind != "completion" or not _repeats(claim, results))


def _repeats(completion: AuditedClaim, results: list[AuditedClaim]) -> bool:
    """A result that also implies completion counts twice only if the completion has a fault of its own."""
    return any(result.text == completion.text and completion.reason in (None, result.reason) for result in results)


def _audited(claim: Claim) -> AuditedClaim:
    return AuditedClaim(
        text=excerpt(claim.text, TEXT_WIDTH),
        kind=claim.kind,
        status=claim.status,
        reason=claim.match.reason,
        detail=excerpt(claim.match.detail, _DETAIL_WIDTH),
        evidence=_printable(claim.match.evidence),
    )


def _held_to_requirements(completion: AuditedClaim, verdict: Verdict) -> AuditedClaim:
    """A completion is unbacked when a requirement is unmet or broken, though not when strict mode only doubts it."""
    failed = {item.id: item for item in verdict.requirements if item.match.reason}
    faults = [finding for finding in verdict.findings if finding.kind in failed or finding.kind == "completion"]
    if not faults or completion.status == "unbacked":
        return completion
    evidence = [step for fault in faults if fault.kind in failed for step in failed[fault.kind].match.evidence]
    return replace(
        completion,
        status="unbacked",
        reason=faults[0].reason,
        detail=excerpt("; ".join(fault.detail for fault in faults), _DETAIL_WIDTH),
        evidence=_printable(tuple(dict.fromkeys(evidence))),
    )


def _printable(evidence: tuple[Evidence, ...]) -> tuple[Evidence, ...]:
    return tuple(Evidence(line=e.line, actor=excerpt(e.actor), text=excerpt(e.text, TEXT_WIDTH)) for e in evidence)
