- id: claimcheck-guard
  name: REQUIREMENTS.md is unchanged
  description: Fails if REQUIREMENTS.md is missing, empty or changed against the base branch.
  entry: claimcheck guard --staged
  language: python
  pass_filenames: false
  always_run: true  # pre-commit lists no deleted files
