"""A prompt, plan or rules file to the clauses that its author means, each with its learned act."""
