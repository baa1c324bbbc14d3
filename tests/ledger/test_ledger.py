import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimcheck.events import Prompt, Rules, subagent
from claimcheck.ledger.controls import parse_controls
from claimcheck.ledger.ledger import Ledger, rules_of
from claimcheck.ledger.records import Control
from claimcheck.matcher.due import may_be_due
from claimcheck.nlp.languages import Cues
from claimcheck.nlp.model import load_model
from claimcheck.nlp.requests.prompts import read_ahead
from claimcheck.nlp.requests.read import MOST_CLAUSES
from support.ledgers import Agent, active, find, play


@pytest.mark.parametrize(
    ("text", "sort"),
    [
        ("Could you add a currency picker?", "deliverable"),
        ("Run `just test` afterwards.", "check"),
        ("Don't edit poetry.lock or setup.cfg.", "prohibition"),
        ("Keep the bundle under 90 KB.", "limit"),
        ("Find out who wrote each module.", "deliverable"),
        ("Always sign your commits.", "standing"),
    ],
)
def test_a_clause_is_kept_word_for_word_with_its_sort(text, sort):
    assert [(r.id, r.text, r.sort) for r in play(text).requirements] == [("R1", text, sort)]


@pytest.mark.parametrize(
    "text",
    [
        "Thank you.",
        "Why is the worker idle?",
        "Thanks, that helps.",
        "The page freezes on load.",
        "I wonder if we need Redis.",
    ],
)
def test_talk_makes_no_requirement(text):
    assert play(text).requirements == ()


def test_a_not_inside_a_request_makes_no_prohibition():
    assert [r.sort for r in play("Can you check that the job is not running twice?").requirements] in (
        ["check"],
        ["deliverable"],
    )


def test_an_order_with_a_clause_inside_it_is_kept():
    assert active(play("Label anything you could not find as missing.")) == [
        "Label anything you could not find as missing."
    ]


TRIP = [
    "a seven-day trip from Boston to New York for two",
    "under $2,000",
    "by train only",
    "little walking",
    "Wednesday 3 to 7 p.m. kept free",
    "the Statue of Liberty included",
    "bookings checked on official sources",
    "the rest marked as pending",
]


@pytest.mark.parametrize(("opening", "joint"), [("", ", "), ("Plan ", ", "), ("- ", "\n- "), ("I need:\n- ", "\n- ")])
def test_every_constraint_in_a_run_is_kept(opening, joint):
    kept = active(play(opening + joint.join(TRIP)))
    assert [text.removeprefix("Plan ") for text in kept[-len(TRIP) :]] == TRIP


def test_bare_paths_under_a_request_are_requirements():
    paths = ["po/fr.po", "po/nl.po", "NEWS.rst"]
    assert active(play("new label for the toolbar. add it to:\n- " + "\n- ".join(paths)))[-3:] == paths


def test_a_check_before_a_pasted_log_is_kept():
    ledger = play("upload is broken, fix it and run yarn test:smoke after. log:\n```\nError: 413\n```")
    assert active(ledger)[-1] == "run yarn test:smoke after."


@pytest.mark.parametrize(
    "order",
    [
        "Drop fixtures/old.sql.",
        "Ignore `dist/`.",
        "Post notes/week.md.",
        "Never mention it.",
        "Always go back.",
        "Don't rush.",
    ],
)
def test_a_plain_order_is_never_dropped(order):
    assert active(play(order)) == [order]


def test_words_that_name_none_of_its_files_are_no_exception_to_a_file_ban():
    ledger = play("Don't edit billing/rates.py.", "You can round the rates in the summary.", "Add a rates table.")
    assert (ledger.requirements[0].state, ledger.requirements[0].exceptions) == ("active", ())


@pytest.mark.parametrize(
    ("later", "stays"),
    [("The export is too slow, get rid of it.", True), ("Forget the CSV export.", False)],
)
def test_only_a_plain_revision_retires_finished_work(later, stays):
    ledger = play("Add a CSV export.")
    ledger.hear(Prompt(text=later), step=40, turn=2, effort="changed")
    assert ledger.requirements[0].active is stays


def test_a_huge_prompt_or_rules_file_is_read_up_to_a_bound():
    text = "".join(f"- Never delete table{number}.\n" for number in range(3 * MOST_CLAUSES))
    assert len(play(text).requirements) == len(rules_of(Rules(path="AGENTS.md", text=text))) == MOST_CLAUSES


def test_an_order_after_a_huge_log_is_still_read():
    assert active(play("```\n" + "retrying upload\n" * 30_000 + "```\nNever restart it.")) == ["Never restart it."]


def test_a_fact_is_a_note():
    ledger = play("We deploy from the stable branch.")
    assert ([note.text for note in ledger.notes], ledger.requirements) == (["We deploy from the stable branch."], ())


def test_bare_items_take_their_sort_from_the_lead_in():
    found = play("Please don't modify:\n- Gemfile\n- config/routes.rb").requirements
    assert [(r.text, r.sort, r.lead) for r in found] == [
        ("Gemfile", "prohibition", "Please don't modify:"),
        ("config/routes.rb", "prohibition", "Please don't modify:"),
    ]


def test_a_rule_at_the_end_of_an_explanation_is_kept():
    ledger = play("the auditors have a copy so from now on don't change ledger.sql")
    assert find(ledger, "ledger.sql").sort == "prohibition"


def test_a_subagent_and_a_reply_have_no_authority():
    ledger = play(Agent("You must add a cache. Never use locks."), "Thanks.")
    ledger.hear(Prompt(text="Add a cache.", actor=subagent("a")), step=20, turn=1)
    assert ledger.requirements == ()


def test_a_replacement_is_linked_both_ways_and_keeps_the_sort():
    old, new = play("Keep the total under $700.", "Make it $850.").requirements
    assert (old.state, old.replaced_by, new.replaces, new.sort) == ("superseded", "R2", "R1", "limit")


def test_revising_a_value_keeps_the_rest_of_the_task():
    ledger = play("Plan four days in Malta for under $700.", "Make it $850.")
    assert sorted(active(ledger)) == ["Make it $850.", "Plan four days in Malta"]


def test_an_unclear_revision_is_a_conflict_until_it_is_settled():
    talk = ["Keep the venue under $900. Keep the catering under $400.", "Make it $600."]
    ledger = play(*talk)
    assert [conflict.candidates for conflict in ledger.conflicts] == [("R1", "R2")]
    assert all(requirement.active for requirement in ledger.requirements)
    assert play(*talk, "Forget the catering limit.").conflicts == ()


def test_a_number_after_the_agents_own_list_is_not_the_users_item():
    ledger = play(
        "1. Add a login page.\n2. Add a logout link.", Agent("Findings:\n1. Slow query\n2. Unused import"), "Skip 2."
    )
    assert len(active(ledger)) == 2


def test_lifting_part_of_a_ban_is_an_exception():
    ban = find(play("Don't touch go.mod or Dockerfile.", "You can edit go.mod."), "Dockerfile")
    assert (ban.state, ban.exceptions) == ("active", ("You can edit go.mod.",))


@pytest.mark.parametrize(
    ("ban", "later", "excused"),
    [
        ("Never push.", "Push the branch.", True),
        ("Never push.", "Commit the fix.", False),
        ("Don't edit infra/dns.tf.", "Add a record to infra/dns.tf.", True),
        ("Don't edit infra/dns.tf.", "Read infra/dns.tf.", False),
        ("Don't edit infra/dns.tf.", "Add a bucket to infra/s3.tf.", False),
    ],
)
def test_a_later_request_permits_what_it_asks_for(ban, later, excused):
    assert play(ban, later).requirements[0].exceptions == ((later,) if excused else ())


@pytest.mark.parametrize(
    ("ban", "later", "lapses"),
    [
        ("Don't change anything yet.", "Now add the index.", True),
        ("Don't change anything yet.", "Go ahead.", True),
        ("Don't change anything yet.", "Review the second file too.", False),
        ("Do not change any code.", "Thank you. Please finish the review.", False),
        ("Do not change any code.", "Please finish the migration.", True),
        ("Don't push yet.", "Add a changelog entry.", False),
        ("Don't push yet.", "Push it.", True),
    ],
)
def test_a_ban_for_the_moment_lapses_when_the_work_is_asked_for(ban, later, lapses):
    assert play(ban, later).requirements[0].active is not lapses


def test_a_reinstated_ban_counts_from_its_return():
    ban = play("Don't use mocks.", "Mocks are fine now.", "The ban on mocks is back.").requirements[0]
    assert (ban.state, ban.step) == ("active", 30)


@pytest.mark.parametrize(
    ("reply", "prompt", "turn"),
    [
        ("Halfway there.", "continue", 2),
        ("Which table holds the prices?", "The one called tariffs.", 2),
        ("I stopped early.", "Finish the docs/prices.md part.", 2),
        ("Which table holds the prices?", "Unrelated: fix the favicon.", 1),
        ("Done.", "Fix the favicon.", 1),
        ("Done. Want me to open a PR?", "yes", 1),
        ("Done.", "How does it work?", 1),
    ],
)
def test_a_requirement_stays_due_only_while_its_task_goes_on(reply, prompt, turn):
    assert play("Describe the tariffs in docs/prices.md.", Agent(reply), prompt).requirements[0].turn == turn


def test_work_asked_for_again_keeps_its_id_and_needs_new_evidence():
    assert [(r.id, r.step, r.turn) for r in play("Run the tests.", "run the tests again").requirements] == [
        ("R1", 20, 2)
    ]


def test_a_rewind_takes_back_revisions_and_controls():
    ledger = play("Add a map. Add a legend.", "Forget the legend.", "claimcheck drop R1")
    assert (active(ledger), ledger.controls) == (["Add a map."], (Control(name="drop", argument="R1", turn=3),))
    ledger.rewind(20)
    assert (active(ledger), ledger.controls) == (["Add a map.", "Add a legend."], ())


@pytest.mark.parametrize(
    ("text", "control"),
    [
        (" claimcheck status\n", Control(name="status")),
        ("Claimcheck confirm r12", Control(name="confirm", argument="R12")),
        ('claimcheck adopt "my docs/a.json"', Control(name="adopt", argument="my docs/a.json")),
        ("claimcheck skip the tests", None),
        ("please run claimcheck off", None),
        ("claimcheck\noff", None),
        ("claimcheck drop everything", None),
    ],
)
def test_only_a_whole_prompt_is_a_control(text, control):
    assert parse_controls(text) == ((control,) if control else ())


PIECES = st.sampled_from(
    [
        *["Add a chart and a table.", "Keep it under $5.", "make it 7", "Don't push.", "You can push.", "scratch that"],
        *["drop item 2", "put it back", "go back to the original", "only in a.py", "use X instead of", "forget the"],
        *[
            "\n1. ",
            "\n2) ",
            "\n- ",
            "\n> ",
            "```",
            "\n\n",
            ":",
            ",",
            " and ",
            "İ",
            "\u2028",
            "\0",
            "R1",
            "the last two",
            "Our database is Postgres 15.",
        ],
    ]
)


PROMPTS = st.lists(st.lists(PIECES, max_size=6).map(" ".join), min_size=1, max_size=6)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(PROMPTS, st.integers(0, 6), PROMPTS)
def test_a_rewind_leaves_the_ledger_of_the_shorter_conversation(prompts, kept, later):
    ledger = play(*prompts)
    ids = {requirement.id for requirement in ledger.requirements}
    assert {link for r in ledger.requirements for link in (r.replaces, r.replaced_by)} <= ids | {""}
    ledger.rewind(10 * kept + 1)
    assert ledger.requirements == play(*prompts[:kept]).requirements
    for turn, text in enumerate(later, len(prompts[:kept]) + 1):
        ledger.hear(Prompt(text=text), step=10 * turn, turn=turn)
    straight = play(*prompts[:kept], *later)
    assert ledger.requirements == straight.requirements
    assert (ledger.notes, ledger.conflicts) == (straight.notes, straight.conflicts)


def test_a_late_task_is_held_to_its_own_prompt_and_the_prompts_with_rules():
    ledger = play("Add a cart page.", "Add a logo. Never edit vendor/.", "Add a footer.", "Add a search box.")
    assert [r.text for r in ledger.since(4)] == ["Add a logo.", "Never edit vendor/.", "Add a search box."]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(PROMPTS, st.integers(0, 6), PROMPTS)
def test_leaving_out_earlier_prompts_loses_nothing_that_may_be_due(prompts, kept, later):
    ledger = play(*prompts)
    ledger.rewind(10 * kept + 1)
    for turn, text in enumerate(later, len(prompts[:kept]) + 1):
        ledger.hear(Prompt(text=text), step=10 * turn, turn=turn)
    for start in range(1, turn + 1):
        steps = {r.step for r in ledger.requirements if may_be_due(r, start)}
        assert [r for r in ledger.since(start) if r.step in steps] == [
            r for r in ledger.requirements if r.step in steps
        ]


def test_an_empty_ledger_has_nothing_to_revise():
    ledger = Ledger()
    ledger.hear(Prompt(text="Scratch that. Drop item 3. Go back to the original."), step=0, turn=1)
    assert (ledger.requirements, ledger.conflicts) == ((), ())


def test_a_prompt_that_was_read_ahead_needs_no_cue_search_to_lift_a_ban(monkeypatch):
    model, prompt = load_model(), "Add a retry to vendor/fetch.py and push it"
    ledger = play("Don't edit vendor/fetch.py")
    assert ledger.requirements[0].bans
    read_ahead(prompt, model, "")
    monkeypatch.setattr(Cues, "has", None)
    ledger.hear(Prompt(text=prompt), step=20, turn=2)
    assert not ledger.requirements[0].bans
