"""What a message says to a post, whoever holds that post. It needs no key and no torch."""

from arena.agents.persuadees.grounded.v2.reader.message import read_message, reader_identity
from arena.agents.persuadees.grounded.v2.reader.reading import MessageReading, hearing

__all__ = ["MessageReading", "hearing", "read_message", "reader_identity"]
