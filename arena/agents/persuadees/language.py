"""Having a model answer in the language of its post."""

from arena.core.threads import Post
from arena.core.words import is_english

_REQUEST = (
    "Write what you say to them in the language of your post, whatever the language of these directions."
)


def in_its_language(prompt: str, post: Post, wanted: bool) -> str:
    """An English post's prompt stays as it is."""
    return f"{prompt}\n\n{_REQUEST}" if wanted and not is_english(f"{post.title} {post.text}") else prompt
