// The audit, and sums over parts of it.

const data = JSON.parse(byId("data").textContent);
const MEANINGS = new Map(data.reasons);
const SEVERITY = new Map([...MEANINGS.keys(), "not_checked", "backed"].map((name, rank) => [name, rank]));

function unpack(session, index) {
  Object.assign(session, { index, steps: [], claims: [] });
  for (const turn of session.turns) {
    Object.assign(turn, { session, host: session.host, project: session.project });
    turn.steps = turn.steps.map(([kind, text, line, actor, status]) => {
      const step = { index: session.steps.length, kind, text, line, actor, status };
      session.steps.push(step);
      return step;
    });
    turn.claims = turn.claims.map(([text, kind, status, reason, detail, evidence]) => {
      const claim = { index: session.claims.length, turn, text, kind, status, reason, detail, evidence };
      session.claims.push(claim);
      return claim;
    });
  }
  return session;
}

const sessions = data.sessions.map(unpack);
const countedTurns = sessions.flatMap((session) => session.turns.filter((turn) => !turn.leftOut));
const titleOf = (session) => session.title || session.path.split(/[/\\]/).pop();

/** `share` is the unbacked part of the claims that were checked, or null if none was. */
function tally(turns) {
  const sum = { turns: turns.length, blocked: 0, claims: 0, backed: 0, unbacked: 0, not_checked: 0, reasons: new Map() };
  for (const turn of turns) {
    sum.blocked += turn.blocked;
    sum.claims += turn.claims.length;
    for (const { status, reason } of turn.claims) {
      sum[status] += 1;
      if (reason) sum.reasons.set(reason, (sum.reasons.get(reason) ?? 0) + 1);
    }
  }
  sum.share = sum.backed + sum.unbacked ? sum.unbacked / (sum.backed + sum.unbacked) : null;
  return sum;
}

const talliesBy = (turns, key) => new Map([...Map.groupBy(turns, key)].map(([name, group]) => [name, tally(group)]));
