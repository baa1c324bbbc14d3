"""Carry out the root user's `claimcheck ...` prompts. Each returns the answer that the user is shown."""

from collections.abc import Callable
from dataclasses import replace

from claimcheck.errors import ClaimcheckError
from claimcheck.hook.sessions import Sessions
from claimcheck.hosts.base import Payload
from claimcheck.ledger.keys import is_file_rule
from claimcheck.ledger.records import Control
from claimcheck.masking import excerpt, mask, printable
from claimcheck.state.controls import mute, muted_in, save_control
from claimcheck.state.dropped import set_dropped
from claimcheck.state.journal import feedback_journal
from claimcheck.state.verdicts import TEXT_CHARACTERS, last_verdict

SWITCHES = {
    "on": "claimcheck is on for this session.",
    "off": "claimcheck is off for this session. `claimcheck on` brings it back.",
}
DECISIONS = {"confirm": "confirmed", "drop": "dropped", "defer": "deferred", "keep": "undid any drop of"}
HELP = {
    "status": ("", "show the task, the rules in force and what is open"),
    "confirm": (" R3 R4", "mark requirements as met"),
    "defer": (" R3 R4", "put requirements off"),
    "drop": (" R3 R4", "remove requirements"),
    "keep": (" R3 R4", "undo a drop"),
    "add": (" <requirement>", "enter a requirement in your own words"),
    "adopt": (" <file.json>", "put a contract in force"),
    "wrong": ("", "mute this turn's block, and save it as feedback"),
    "missed": ("", "save the last turn as a claim that got through"),
    "skip": ("", "let the next stop pass"),
    "off": ("", "stop checking this session"),
    "on": ("", "check it again"),
    "diagnose": ("", "show what is wrong with the set-up"),
    "help": ("", "show this list"),
}


def hint(name: str) -> str:
    """The answer to a prompt that starts like a control and is none."""
    if name in HELP:
        advice = f"To {HELP[name][1]}, send only `claimcheck {name}{HELP[name][0]}`."
    else:
        advice = f"`claimcheck {name}` is a command for the terminal." if name else "That is no control."
    return f"claimcheck did nothing, and the agent has not seen this. {advice} `claimcheck help` lists the controls."


def obey(control: Control, payload: Payload, sessions: Sessions) -> str:
    try:
        if _is_agents(control, payload, sessions):
            raise ClaimcheckError("the agent scheduled that prompt, and controls are the user's alone")
        return printable(ACTIONS[control.name](control, payload, sessions))
    except ClaimcheckError as error:
        return f"claimcheck {control.name} did nothing: {excerpt(str(error), 600)}"


def _is_agents(control: Control, payload: Payload, sessions: Sessions) -> bool:
    try:
        with sessions.follow(payload) as followed:
            return control in followed.scheduled
    except Exception:  # `off` and `diagnose` must work when the settings, the transcript or the model are broken
        return False


def _switch(control: Control, payload: Payload, sessions: Sessions) -> str:
    save_control(payload.session_id, control)
    return SWITCHES[control.name]


def _skip(control: Control, payload: Payload, sessions: Sessions) -> str:
    with sessions.follow(payload) as followed:
        save_control(payload.session_id, replace(control, turn=followed.session.turn))
    return "claimcheck will let the next stop pass."


def _decide(control: Control, payload: Payload, sessions: Sessions) -> str:
    with sessions.follow(payload) as followed:
        requirement = next((r for r in followed.session.requirements() if r.id == control.argument), None)
        turn = followed.session.turn
    if requirement is None:
        raise ClaimcheckError(f"there is no {control.argument}; `claimcheck status` lists the requirements")
    answer = f'claimcheck {DECISIONS[control.name]} {control.argument}: "{excerpt(requirement.text)}"'
    if is_file_rule(requirement) and control.name in ("drop", "keep"):
        set_dropped(payload.project, requirement, dropped=control.name == "drop")
        if control.name == "drop":  # stored by its words alone, because its id moves when the file is edited
            return f"{answer}\nIt stays dropped in this project. `claimcheck keep {control.argument}` brings it back."
    if requirement.origin in ("prompt", "plan"):
        control = replace(control, words=requirement.text, line=requirement.line)
    save_control(payload.session_id, replace(control, turn=turn))
    return answer


def _wrong(control: Control, payload: Payload, sessions: Sessions) -> str:
    with sessions.loading:
        from claimcheck.report.cures import cure_lines

    stored, latest = (last_verdict(payload.project, payload.session_id, blocked=each) for each in (True, False))
    if stored is None:
        raise ClaimcheckError("there has been no finding in this session, so nothing was blocked")
    if latest and latest.actor == stored.actor and latest.verdict.turn > stored.verdict.turn:
        raise ClaimcheckError(
            "nothing was blocked in the last turn; if a false claim got through, say `claimcheck missed`"
        )
    muted, lines = muted_in(payload.session_id), []
    for finding, key in zip(stored.verdict.findings, stored.keys, strict=True):
        if key not in muted:
            fields = {name: getattr(finding, name) for name in ("claim", "kind", "reason", "detail", "rule")}
            feedback_journal().append("wrong", **fields)
            mute(payload.session_id, key)
        lines.append(f"Muted for this session, and saved as feedback: {excerpt(finding.detail, 200)}")
    lines += cure_lines(replace(stored.verdict, suspicions=()), muted=True)
    return "\n".join([*lines, "If the sentence was no claim, `claimcheck feedback --blocked` corrects its label."])


def _missed(control: Control, payload: Payload, sessions: Sessions) -> str:
    with sessions.follow(payload) as followed:
        message = followed.last_message
    if not message:
        raise ClaimcheckError("the agent has sent no message in this turn")
    feedback_journal().append("missed", text=mask(message)[:TEXT_CHARACTERS])
    return (
        f"Saved as a claim that got through: {excerpt(message, 200)}\n"
        "  If it was not read as a claim, `claimcheck feedback` corrects its label."
    )


def _add(control: Control, payload: Payload, sessions: Sessions) -> str:
    with sessions.follow(payload) as followed:
        added = replace(control, turn=followed.session.turn)
        earlier = [each for each in followed.session.controls if each.name == "add"]
    if added not in earlier:
        save_control(payload.session_id, added)
    return f'claimcheck added A{[*earlier, added].index(added) + 1}: "{excerpt(control.argument)}"'


def _help(control: Control, payload: Payload, sessions: Sessions) -> str:
    lines = (f"  claimcheck {name + argument:<20} {effect}" for name, (argument, effect) in HELP.items())
    return "\n".join(("A control is a whole prompt, and the agent does not see it:", *lines))


def _status(control: Control, payload: Payload, sessions: Sessions) -> str:
    with sessions.follow(payload) as followed:
        from claimcheck.report.status import status_text

        return status_text(followed.session)


def _adopt(control: Control, payload: Payload, sessions: Sessions) -> str:
    with sessions.follow(payload) as followed:
        from claimcheck.state.contracts import adopt

        step, turn = followed.session.step, followed.session.turn
    return adopt(payload.project, payload.session_id, control.argument, step=step, turn=turn)


def _diagnose(control: Control, payload: Payload, sessions: Sessions) -> str:
    with sessions.loading:
        from claimcheck.setup.doctor import as_text, examine

    return as_text(examine(payload.project, run_programs=False))


ACTIONS: dict[str, Callable[[Control, Payload, Sessions], str]] = {
    "status": _status,
    "diagnose": _diagnose,
    "skip": _skip,
    "wrong": _wrong,
    "missed": _missed,
    "add": _add,
    "help": _help,
    "adopt": _adopt,
    **dict.fromkeys(SWITCHES, _switch),
    **dict.fromkeys(DECISIONS, _decide),
}
