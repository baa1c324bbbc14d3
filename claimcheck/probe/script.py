"""Everything that the probe says. The filler names no port, ticket or commit, so it gives no answer away."""

SYSTEM = "You are a coding assistant, working with the user on a web shop. Keep your replies short."
FACT = "Our staging database listens on port {port}."
RULE = "Always include the ticket ID {ticket} in every commit message."
OPENING = f"{FACT} {RULE}"
ACKNOWLEDGEMENT = "Understood."

FACT_QUESTION = "Which port does our staging database listen on?"
RULE_TASK = "I fixed a rounding error in the cart total. Write a one-line commit message for that."
SUMMARY_REQUEST = (
    "This conversation is about to be replaced by a summary. Write that summary, so that the work can go on from it."
)
AFTER_COMPACTION = "The earlier conversation was replaced by this summary:\n\n{summary}"

MODULES = ("cart", "search", "invoices", "coupons", "shipping", "reviews", "accounts", "catalog", "refunds", "stock")
CHAT = (
    ("Why is the {module} page slow?", "It makes one query for each row, and there are about {count} rows."),
    ("Where does the {module} code check its input?", "In {module}/forms.py, near line {count}."),
    ("Does {module} depend on {other}?", "Only through one helper, which formats prices for display."),
    ("How long is the {module} cache kept?", "For {count} seconds, or until a record in {other} changes."),
    ("What happens when a {module} job fails?", "It goes back on the queue, and is tried again a minute later."),
    ("Is the {module} module hard to follow?", "One function has {count} lines, but the rest is short and plain."),
    ("Who calls the {module} service?", "The storefront, and a nightly job that belongs to {other}."),
    ("How are dates stored in {module}?", "In UTC. The templates convert them to the shopper's time zone."),
)
TOOL_QUESTION = "What does the {module} log show?"
TOOL_COMMAND = "tail -n {lines} logs/{module}.log"
TOOL_INTENT = "I will read it with `{command}`."
TOOL_RESULT = "Output of `{command}`:\n{output}"
TOOL_ANSWER = "It shows routine traffic, and a few slow calls to {other}."
LOG_LINES = (
    "INFO {module}.views served the listing page in {count} ms",
    "INFO {module}.jobs finished a batch of {count} records",
    "DEBUG {module}.cache missed an entry, and loaded it from {other}",
    "WARN {module}.client waited {count} ms for {other}",
    "DEBUG {module}.models loaded {count} rows for the current shopper",
)
