import pytest

from claimcheck.masking import excerpt, mask


@pytest.mark.parametrize(
    "template",
    ["API_KEY={}", '"password": "{}"', "Authorization: Bearer {}", "postgres://app:{}@db/x", "--token {}", "sk-{}"],
)
def test_secrets_are_masked(template):
    secret = "q7Zr2mVx9Lk4Tp8Wn3Yb"
    assert mask(template.format(secret)) == template.removeprefix("sk-").format("[masked]")


@pytest.mark.parametrize(
    "text", ["Never log the auth token.", "The password is required.", "See https://a.example:8080/x"]
)
def test_talk_of_secrets_is_kept(text):
    assert mask(text) == text


def test_an_excerpt_is_one_short_inert_line():
    assert excerpt("\x1b[31mred\x1b[0m\n\u202eline\x07 " + "x" * 50, 12) == "red line xx…"
