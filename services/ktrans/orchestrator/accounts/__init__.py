"""Users, their tokens, passwords and invitations."""
