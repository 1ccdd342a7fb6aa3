"""Agents that write and assess candidates."""
