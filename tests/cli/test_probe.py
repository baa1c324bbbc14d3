import json
import re

import pytest
from click.testing import CliRunner

from claimcheck.cli.main import cli
from claimcheck.probe import script
from claimcheck.probe.thread import Said, estimate_tokens
from support.chat_server import Raw, chat_server, remembering

SMALL = ("--turns", "1,8", "--filler", "chat", "--trials", "2", "--seed", "1")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def probe(reply, *arguments, env=None):
    with chat_server(reply) as server:
        arguments = ["probe", "--endpoint", server.url, "--model", "m", *arguments]
        return CliRunner().invoke(cli, arguments, env=env, catch_exceptions=False), server.seen


def report(reply, *arguments):
    result, _ = probe(reply, *SMALL, "--yes", "--json", *arguments)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def shares(scores):
    """Recall, rule and compaction, each alone and then with the ledger."""
    return [scores[name][arm]["share"] for name in ("recall", "rule", "compaction") for arm in ("alone", "ledger")]


def line_of(label, output):
    return next(" ".join(line.split()) for line in output.splitlines() if re.match(label, line))


@pytest.mark.parametrize("api", ["openai", "anthropic"])
def test_a_short_memory_shows_at_depth_and_the_ledger_mends_it(api):
    found = report(remembering(window=6), "--api", api)
    assert [shares(row) for row in found["rows"]] == [[1, 1, 1, 1, 0, 1], [0, 1, 0, 1, 0, 1]]
    assert shares(found["all"]) == [0.5, 1, 0.5, 1, 0, 1]


def test_a_summary_that_keeps_the_key_survives_without_the_ledger():
    assert shares(report(remembering(summary=None))["all"]) == [1] * 6


def test_a_model_that_ignores_the_ledger_gains_nothing_from_it():
    assert shares(report(lambda _: "Hello.")["all"]) == [0] * 6


@pytest.mark.parametrize(("reply", "counts"), [("I don't know.", "2 2 0 0 0"), ("Port 5432.", "2 0 2 0 0")])
def test_the_tables_tell_invention_from_admission(reply, counts):
    result, _ = probe(remembering(window=6, otherwise=reply), *SMALL, "--yes")
    assert line_of("chat +8 ", result.stdout).endswith("0/2 2/2 0/2 2/2 0/4 4/4")
    assert line_of("whole thread, alone", result.stdout).endswith(counts)


@pytest.mark.parametrize("failure", [Raw("too long", 400), "", None], ids=["error", "empty", "hang-up"])
def test_a_failed_request_is_not_tested_and_lowers_no_average(failure):
    def reply(seen):
        return failure if len(seen.texts) > 10 else remembering(summary=None)(seen)

    found = report(reply)
    assert shares(found["rows"][1]) == [None] * 6
    assert shares(found["all"]) == [1] * 6
    assert found["all"]["recall"]["alone"] == {"kept": 2, "tested": 2, "not_tested": 2, "share": 1}
    table = probe(reply, *SMALL, "--yes")[0].stdout
    assert line_of("chat +8 ", table).count("NOT TESTED") == 6
    assert "left out of every figure: 16 of 32 questions" in table


def test_a_summary_that_times_out_leaves_only_the_compaction_untested():
    def reply(seen):
        return Raw("late", drip=30) if seen.last == script.SUMMARY_REQUEST else remembering()(seen)

    found = report(reply, "--turns", "1", "--trials", "1", "--timeout", "1")
    assert shares(found["all"]) == [1, 1, 1, 1, None, None]
    assert found["answers"][-1]["cause"] == "no summary: timed out after 1 s"


def test_an_endpoint_that_never_works_ends_the_run_early_and_the_key_stays_hidden():
    def reply(seen):
        return Raw(f"[bold]{seen.headers['x-api-key']}[/x] is wrong", 401)

    arguments = (*SMALL, "--yes", "--api", "anthropic", "--key-env", "MY_KEY")
    result, seen = probe(reply, *arguments, env={"MY_KEY": "plain-words\n"})
    assert (result.exit_code, len(seen)) == (2, 5)
    assert "HTTP 401: [bold][masked][/x] is wrong" in result.stdout
    assert "plain-words" not in result.output and "%" not in result.stdout


def test_a_key_given_in_place_of_its_variable_is_not_shown():
    result, seen = probe(remembering(), *SMALL, "--yes", "--key-env", "plain-words")
    assert (result.exit_code, seen) == (2, [])
    assert "--key-env" in result.stderr and "plain-words" not in result.output


def test_nothing_of_the_users_is_sent_unasked(project):
    (project / "AGENTS.md").write_text("Never touch the zeppelin folder.\n")
    _, seen = probe(remembering(), *SMALL, "--yes", env={"OPENAI_API_KEY": "zeppelin"})
    assert seen and "zeppelin" not in repr(seen)


@pytest.mark.parametrize(("arguments", "status"), [(["--dry-run"], 0), ([], 2)])
def test_the_cost_is_shown_and_nothing_is_sent_without_consent(arguments, status):
    result, seen = probe(remembering(), *SMALL, *arguments)
    assert (result.exit_code, seen) == (status, [])
    assert "Cost: 36 requests" in result.output


def test_the_cost_covers_what_is_then_sent():
    result, seen = probe(remembering(), "--tokens", "2k", "--trials", "1", "--max-tokens", "10", "--yes")
    requests, tokens, output = (
        int(n.replace(",", "")) for n in re.findall(r"\d[\d,]*", line_of("Cost", result.stderr))
    )
    sent = estimate_tokens(Said(m["role"], m["content"]) for request in seen for m in request.body["messages"])
    assert (requests, output) == (len(seen), 10 * len(seen))
    assert sent <= tokens <= 1.01 * sent


def test_a_seed_repeats_a_run_and_each_trial_has_its_own_key():
    first = report(remembering())
    assert first == report(remembering())
    keys = {answer["expected"] for answer in first["answers"]}
    assert len(keys) == 8
    assert not keys & {answer["expected"] for answer in report(remembering(), "--seed", "2")["answers"]}


def test_there_is_no_default_endpoint():
    result = CliRunner().invoke(cli, ["probe", "--model", "m"])
    assert result.exit_code == 2 and "--endpoint" in result.stderr


@pytest.mark.parametrize("depths", ["", "-1", "deep", "k", "1,,2", "16,000", "3000k"])
def test_a_bad_depth_is_a_usage_error(depths):
    result, seen = probe(remembering(), "--tokens", depths, "--yes")
    assert (result.exit_code, seen) == (2, [])
    assert "--tokens" in result.stderr
