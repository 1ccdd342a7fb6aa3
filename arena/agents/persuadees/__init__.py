"""Agents that hold a view and react to messages."""
