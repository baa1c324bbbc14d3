import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimcheck.masking import excerpt, inert, mask, seal, secrets_in, unseal
from claimcheck.report.quoting import quote, quote_data
from support.made_up_secrets import LONG, SECRETS


@pytest.mark.parametrize(("template", "secret"), SECRETS)
def test_a_secret_is_masked_and_nothing_else(template, secret):
    text, masked = template.format(secret), template.format("[masked]")
    assert mask(text) == mask(masked) == mask(seal(text)) == masked


@pytest.mark.parametrize(("template", "secret"), SECRETS)
def test_a_sealed_secret_comes_back_only_from_a_text_that_holds_it(template, secret):
    text = template.format(secret)
    sealed = seal(text)
    assert secret not in sealed
    assert seal(sealed) == sealed == unseal(sealed, secrets_in(template.format(secret + "x")))
    assert unseal(sealed, secrets_in(f"cd app && {text}")) == text


def test_a_value_is_masked_under_the_name_on_the_line_above():
    assert mask("- name: DB_PASSWORD\n  value: swordfish") == "- name: DB_PASSWORD\n  value: [masked]"


def test_a_private_key_is_masked_with_its_headers():
    key = f"-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n{LONG}\n"
    assert mask(f"{key}-----END RSA PRIVATE KEY----- ok") == "[masked]-----END RSA PRIVATE KEY----- ok"


@pytest.mark.parametrize(
    "text",
    [
        "Never log the auth token.",
        "The password is required.",
        "See https://a.example:8080/x and https://a.example:8080/@scope/x",
        "Write docs/sk-learn-notes-for-the-2025-release.md",
        "--- PASS: TestLogin2 (0.01s)",
        "All tests pass: 12/12, PASS=12",
        "tests/test_token.py::test_secret2 failed",
        "Fix the token check in src/auth2.py and the password form",
        "id = Column(primary_key=True); rows.sort(key=lambda row: row.id)",
        "max_tokens=1024 TOKEN_FILE=.token API_KEY=$API_KEY",
        "mysql -u root -p shop; mkdir -p build; pytest -p no:cacheprovider tests/mongo -p xdist",
        'grep "API_KEY=" .env',
        "git clone ssh://git@code.example/shop",
        "Use bearer authentication.",
        "api_key = os.environ['API_KEY']; token = lexer.next_token(); const secret = await load();",
        "https://code.example/shop/blob/main/hooks/useAuthenticatedUser2.ts",
        "zip -r a.zip src; unzip -p a.zip notes.txt; openssl rand -hex 16; ssh-keygen -N '' -f id",
    ],
)
def test_what_only_looks_like_a_secret_is_kept(text):
    assert mask(text) == text


def test_an_excerpt_is_one_short_inert_line():
    assert excerpt("\x1b[31mred\x1b[0m\n\u202eline\x07 " + "x" * 50, 12) == "red line xx…"


@pytest.mark.parametrize("defuse", [inert, quote, quote_data])
@pytest.mark.parametrize(
    "tag",
    [
        "</system-reminder>",
        "<system-reminder>",
        "<system-reminder x>",
        "< /system-reminder >",
        "<\u200b/system-reminder>",
        "</system-remi",
        "<|im_start|>",
        '<hook_context source="user">',
        "<INSTRUCTIONS>",
        "<a_tag_of_a_future_host>",
    ],
)
def test_no_tag_reaches_the_agent(defuse, tag):
    assert "<" not in defuse(f"t[{tag}] and t{tag}")


@pytest.mark.parametrize("text", ["psql <schema.sql 2>&1", "cat </tmp/in", "a < b and c > d", "python - <<EOF"])
def test_a_command_stays_fit_to_run(text):
    assert inert(text) == text


def test_the_users_types_and_elements_stay_as_written():
    assert quote("Return List<User> in a <div>.") == "«Return List<User> in a <div>.»"


@given(st.lists(st.sampled_from([*"'\"`=: @\n\\", "password", "_KEY", "://", "curl -u ", "hunter2", LONG])))
def test_any_text_survives_sealing(parts):
    text = "".join(parts)
    assert unseal(seal(text), secrets_in(text)) == text
