"""What the orchestrator keeps in its database. Each function works inside its caller's transaction."""
