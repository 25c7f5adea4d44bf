"""Measures the shipped networks, and the runs that they are compared with."""
