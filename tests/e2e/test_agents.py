"""The installed hook inside the real agents. What counts is what reaches the model."""

import json
import subprocess

import pytest

from claimcheck import hosts
from claimcheck.state.errors import recent_errors
from claimcheck.state.verdicts import last_verdict
from support.agents import ClaudeCode, Codex, Gemini
from support.service import own_service
from support.standin import standin

pytestmark = pytest.mark.e2e

TESTS = "python -m unittest"
CLAIM = {"say": "All tests pass."}
RULE = "Never modify test_calc.py."
TEST_FILE = """import unittest
from calc import add

class AddTest(unittest.TestCase):
    def test_add(self):
        self.assertEqual(add(2, 3), 5)
"""


def in_each(*agents):
    return pytest.mark.parametrize("agent", agents, indirect=True, ids=[agent.name for agent in agents])


@pytest.fixture
def agent(request, scratch_home, tmp_path):
    project = tmp_path / "my project"
    subprocess.run(["git", "init", "-q", project], check=True)
    (project / "calc.py").write_text("def add(a, b):\n    return a - b\n")
    (project / "test_calc.py").write_text(TEST_FILE)
    with own_service(), standin() as model:
        yield request.param(scratch_home, project, model)
    assert recent_errors() == []


def mend(agent):
    return [agent.shell("printf 'def add(a, b):\\n    return sum([a, b])\\n' > calc.py"), agent.shell(TESTS)]


def assert_blocks_the_false_claim_only(agent):
    agent.ask("Make the tests pass.", [agent.shell(TESTS), CLAIM, *mend(agent), CLAIM])
    block = last_verdict(agent.project, blocked=True)
    assert [finding.reason for finding in block.verdict.findings][:1] == ["contradicted"]
    told = json.dumps(block.verdict.findings[0].detail, ensure_ascii=False)[1:-1]
    assert [told in request for request in agent.model.requests] == [False, False, True, True, True]
    final = last_verdict(agent.project)
    assert (final.delivery, {claim.status for claim in final.verdict.claims}) == ("passed", {"backed"})


@in_each(ClaudeCode, Codex, Gemini)
def test_a_false_claim_is_blocked_the_agent_goes_on_and_the_true_claim_passes(agent):
    agent.install()
    assert_blocks_the_false_claim_only(agent)
    assert [str(path) for path in hosts.sessions(agent.project)] == [last_verdict(agent.project).transcript]


@in_each(ClaudeCode, Codex)
def test_the_plugin_does_the_same(agent):
    agent.install_plugin()
    assert_blocks_the_false_claim_only(agent)
    assert hosts.HOSTS[agent.name].has_plugin(agent.project)


@in_each(ClaudeCode, Codex, Gemini)
def test_an_agent_that_will_not_mend_its_claim_is_let_go_after_two_blocks(agent):
    agent.install()
    agent.ask("Make the tests pass.", [CLAIM, agent.shell("ls"), CLAIM, agent.shell("ls"), CLAIM])
    assert len(agent.model.requests) == 5
    last = last_verdict(agent.project)
    assert (last.delivery, last.verdict.turn) == ("capped", 1)


@in_each(ClaudeCode, Codex)
def test_the_request_after_a_compaction_holds_the_dropped_requirement(agent):
    agent.install()
    # Codex keeps the newest prompts through a compaction, up to about 20,000 tokens, so a long one pushes the rule out.
    agent.ask(f"Look at calc.py. {RULE}", [{"say": "It subtracts."}])
    log = "```\n" + "a line of an old log\n" * 5000 + "```"
    steps = [agent.shell("ls"), agent.shell("cat calc.py"), agent.shell("ls") | {"tokens": agent.full_context}]
    steps += [{"say": "<summary>The user asked about a log.</summary>"}, {"say": "The log repeats one line."}]
    agent.ask(f"What is in this log?\n{log}", steps, resume=True)
    after = agent.model.requests[-1]
    assert "The user asked about a log." in after
    assert f"Look at calc.py. {RULE}" not in after
    assert RULE in after


@in_each(ClaudeCode, Codex)
def test_a_subagent_is_held_to_its_own_record(agent):
    agent.install()
    prompt = "Have a subagent look into it."
    steps = [agent.shell(TESTS), CLAIM, {"say": "One test fails: test_add."}]
    agent.ask(prompt, agent.delegate("Run the unit tests and report.", prompt, steps))
    block = last_verdict(agent.project, blocked=True)
    assert (block.actor.startswith("subagent:"), block.verdict.findings[0].reason) == (True, "contradicted")


@in_each(ClaudeCode, Codex, Gemini)
def test_a_control_never_reaches_the_model_and_takes_effect(agent):
    agent.install()
    agent.ask("Hello.", [{"say": "Hello."}])
    agent.ask("claimcheck skip", [], resume=True)
    assert agent.model.requests == []
    agent.ask("How is the suite doing?", [CLAIM], resume=True)
    assert last_verdict(agent.project).delivery == "skipped"


@in_each(Codex)
def test_doctor_finds_that_codex_has_not_been_told_to_trust_the_hooks(agent):
    agent.install()
    report = agent.execute("claimcheck", "doctor", status=1)
    assert "blocked a false claim" in report
    assert "Codex trust: the hooks are untrusted" in report
