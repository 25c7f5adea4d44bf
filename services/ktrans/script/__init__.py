"""The script: its file, its checks, its edits and its rows for translators."""
