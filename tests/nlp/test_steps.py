import pytest

from claimcheck.nlp.steps import open_steps


@pytest.mark.parametrize(
    ("plan", "steps"),
    [
        ("# Plan\n- [x] Parse\n- [ ] Store\n  - [ ] Index\n- A remark\n", ["Store", "Index"]),
        ("- [x] Parse\n- [X] Store\n\n1. A remark\n", []),
        ("1. Parse (done)\n2. ~~Check~~\n3. ✅ Sort\n4. Store\n5. Say when done\n", ["Store", "Say when done"]),
        ("## Done\n1. Parse\n## Next\n1. Store\n", ["Store"]),
        ("## Step 1: Parse - done\ntext\n## Step 2: Store\n1. detail\n", ["Step 2: Store"]),
        ("## Risks\n- It is slow\n## Tasks\n- Store\n", ["Store"]),
        ("```\n- [ ] An example\n```\n> - [ ] A quotation\n", []),
        ("", []),
    ],
)
def test_only_open_steps_are_found(plan, steps):
    assert open_steps(plan) == steps
