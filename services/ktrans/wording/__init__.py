"""Memory and glossary files."""
