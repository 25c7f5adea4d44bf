"""The review of a script: edits, approvals, history and previews."""
