import pytest

from claimcheck.hosts import HOSTS
from claimcheck.hosts.codex_docs import chain_report
from claimcheck.setup.doctor import examine
from support.agents import Codex
from support.standin import standin

TOP = "# Rules\n\n- Never commit secrets — not even in tests.\n"
NESTED = "# API\n\n- Always run the linter.\n- Never edit the generated client.\n- Do not add dependencies.\n"
INTO_THE_SECOND_RULE = len(TOP.encode()) + NESTED.index("generated")


@pytest.fixture
def api(tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "api/deeper").mkdir(parents=True)
    (tmp_path / "AGENTS.md").write_text(TOP)
    (tmp_path / "api/AGENTS.md").write_text(NESTED)
    (tmp_path / "api/deeper/AGENTS.md").write_text("- Never use tabs.\n")
    return tmp_path / "api"


def configure(text):
    HOSTS["codex"].home().mkdir(exist_ok=True)
    (HOSTS["codex"].home() / "config.toml").write_text(text)


def test_the_chain_runs_from_the_root_to_the_working_folder_without_the_global_file(api):
    configure("")
    (HOSTS["codex"].home() / "AGENTS.md").write_text("x" * 40_000)
    chain = chain_report(api)
    assert chain.files == (api.parent / "AGENTS.md", api / "AGENTS.md")
    assert (chain.size, chain.limit, chain.first_lost) == (len((TOP + NESTED).encode()), 32_768, None)


@pytest.mark.parametrize(
    ("limit", "line", "rule"),
    [
        (INTO_THE_SECOND_RULE, 4, "Never edit the generated client."),
        (len(TOP.encode()), 3, "Always run the linter."),
        (TOP.index("—") + 1, 3, "Never commit secrets — not even in tests."),
    ],
)
def test_the_first_rule_that_is_not_whole_is_named(api, limit, line, rule):
    configure(f"project_doc_max_bytes = {limit}")
    lost = chain_report(api).first_lost
    assert (lost.line, lost.text) == (line, rule)


def test_losing_only_the_last_line_break_is_no_loss(api):
    configure(f"project_doc_max_bytes = {len((TOP + NESTED).encode()) - 1}")
    assert chain_report(api).first_lost is None


def test_an_override_hides_agents_md_which_hides_a_fallback(api):
    configure('project_doc_fallback_filenames = ["TEAM.md"]')
    (api.parent / "AGENTS.override.md").write_text(TOP)
    (api.parent / "TEAM.md").write_text(TOP)
    (api / "AGENTS.md").rename(api / "TEAM.md")
    assert [path.name for path in chain_report(api).files] == ["AGENTS.override.md", "TEAM.md"]


def test_a_projects_own_limit_counts_only_if_the_project_is_trusted(api):
    (api.parent / ".codex").mkdir()
    (api.parent / ".codex/config.toml").write_text("project_doc_max_bytes = 10")
    assert chain_report(api).limit == 32_768
    configure(f"[projects.'{api.parent}']\ntrust_level = 'trusted'")
    assert chain_report(api).limit == 10


def test_doctor_names_the_rule_or_the_broken_config(api):
    def detail():
        return next(row.detail for row in examine(api, run_programs=False) if row.topic == "Codex AGENTS.md")

    configure(f"project_doc_max_bytes = {INTO_THE_SECOND_RULE}")
    assert 'AGENTS.md:4: "Never edit the generated client."' in detail()
    configure("project_doc_max_bytes =")
    assert "cannot read" in detail()


@pytest.mark.e2e
def test_the_real_codex_loses_that_rule_and_keeps_the_one_before(api, scratch_home, monkeypatch):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(scratch_home))
    (api.parent / ".git").rmdir()
    with standin() as model:
        codex = Codex(scratch_home, api, model)
        codex.execute("git", "init", str(api.parent))
        settings = (scratch_home / ".codex/config.toml").read_text()
        configure(f"project_doc_max_bytes = {INTO_THE_SECOND_RULE}\n{settings}")
        codex.ask("Hello.", [{"say": "Hello."}])
        sent = str(model.requests)
    assert "Always run the linter." in sent
    assert "Never edit the" in sent
    assert chain_report(api).first_lost.text == "Never edit the generated client."
    assert "Never edit the generated" not in sent
