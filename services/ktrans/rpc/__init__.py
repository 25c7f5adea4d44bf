"""Carries the stages' contracts over gRPC: one server and one client for every service."""
