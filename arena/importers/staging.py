"""A temporary database that joins comments to their posts, so that memory holds one thread at a time."""

import marshal
import sqlite3
from collections.abc import Iterator
from typing import Any

from arena.core.errors import InputError
from arena.importers.raw import DERIVED, RawComment, RawPost, respelt
from arena.importers.splits import title_id

_BATCH = 1000


class Staging:
    def __init__(self) -> None:
        self._db = sqlite3.connect("")  # on disk, and deleted however the process ends
        self._db.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA temp_store = FILE;"
            "CREATE TABLE posts (id TEXT PRIMARY KEY, stem TEXT, author TEXT, fields BLOB);"
            "CREATE INDEX stems ON posts (stem);"
            "CREATE TABLE comments (thread TEXT, author TEXT, id TEXT, parent TEXT, parentless, fields BLOB);"
        )
        self._batch: list[tuple[Any, ...]] = []
        self._first_sides: dict[tuple[str, str], bool] = {}
        self.has_pairs = False
        """Whether some pair of the source's has both its sides."""

    def close(self) -> None:
        self._db.close()

    def add_post(self, post: RawPost, place: str) -> bool:
        """Whether the post is new. Copies of one post fill each other's gaps."""
        row = self._db.execute("SELECT fields FROM posts WHERE id = ?", (post.id,)).fetchone()
        if row:
            post = _merged(RawPost(*marshal.loads(row[0])), post, place)
        self._db.execute(
            "INSERT INTO posts VALUES (?, ?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET author = excluded.author, fields = excluded.fields",
            (post.id, post.id.partition(DERIVED)[0], post.author, marshal.dumps(tuple(post))),
        )
        return row is None

    def add_comment(self, comment: RawComment) -> None:
        for pair, won in () if self.has_pairs else comment.sides:
            self.has_pairs |= self._first_sides.setdefault((comment.thread, pair), won) != won
        self._batch.append(
            (
                comment.thread,
                comment.author,
                comment.id,
                comment.parent,
                comment.parentless,
                marshal.dumps(tuple(comment)),
            )
        )
        if len(self._batch) >= _BATCH:
            self._flush()

    def _flush(self) -> None:
        self._db.executemany("INSERT INTO comments VALUES (?, ?, ?, ?, ?, ?)", self._batch)
        self._batch.clear()

    def take_openings(self) -> list[RawComment]:
        """Take out each thread's row without a parent, if every thread has just one such."""
        self._flush()
        if self._db.execute("SELECT 1 FROM comments GROUP BY thread HAVING sum(parentless) != 1").fetchone():
            return []
        rows = self._db.execute("SELECT fields FROM comments WHERE parentless").fetchall()
        self._db.execute(
            "UPDATE comments SET parent = NULL WHERE (thread, parent) IN "
            "(SELECT thread, id FROM comments WHERE parentless)"
        )
        self._db.execute("DELETE FROM comments WHERE parentless")
        return [RawComment(*marshal.loads(row)) for (row,) in rows]

    def find_threads(self) -> None:
        """For comments that name only their parent, or that write their post's id in another base."""
        self._flush()
        self._db.create_function("respelt", 1, respelt, deterministic=True)
        self._db.execute(
            "UPDATE comments SET thread = respelt(thread) "
            "WHERE thread NOT IN (SELECT id FROM posts) AND respelt(thread) IN (SELECT id FROM posts)"
        )
        if self._db.execute("SELECT 1 FROM comments WHERE thread = ''").fetchone():
            self._db.executescript(
                "CREATE INDEX parents ON comments (parent);"
                "CREATE TABLE placed (id TEXT PRIMARY KEY, thread);"
                "WITH RECURSIVE below (id, thread) AS (SELECT id, id FROM posts "
                "UNION SELECT id, thread FROM comments WHERE thread != '' "
                "UNION SELECT c.id, below.thread FROM comments c JOIN below ON c.parent = below.id) "
                "INSERT OR IGNORE INTO placed SELECT * FROM below;"
                "UPDATE comments SET thread = "
                "coalesce((SELECT thread FROM placed WHERE id = comments.id), '') "
                "WHERE thread = '';"
            )

    def drop_comments(self) -> None:
        self._batch.clear()
        self._db.execute("DELETE FROM comments")

    def finish(self) -> int:
        """Index the comments, and count those whose post never came."""
        self._flush()
        self._db.execute("CREATE INDEX threads ON comments (thread, author)")
        query = "SELECT count(*) FROM comments WHERE thread NOT IN (SELECT id FROM posts)"
        return int(self._db.execute(query).fetchone()[0])

    def authors(self) -> Iterator[str]:
        query = "SELECT lower(author) FROM posts UNION SELECT lower(author) FROM comments ORDER BY 1"
        yield from (name for (name,) in self._db.execute(query) if name)

    def threads(self) -> Iterator[tuple[RawPost, list[RawComment]]]:
        """In the order in which the posts were read."""
        posts = self._db.execute(
            "SELECT stem, fields, (SELECT count(*) FROM (SELECT 1 FROM posts WHERE stem = p.stem LIMIT 2)) "
            "FROM posts p ORDER BY rowid"
        )
        for stem, fields, namesakes in posts:
            post = RawPost(*marshal.loads(fields))
            rows = self._db.execute("SELECT parent, fields FROM comments WHERE thread = ?", (post.id,))
            comments = [_comment(post.id, parent, marshal.loads(row)) for parent, row in rows]
            yield post._replace(id=stem if namesakes == 1 else post.id.replace(DERIVED, "-")), comments


def _comment(thread: str, parent: str | None, fields: tuple[Any, ...]) -> RawComment:
    return RawComment(thread, fields[1], parent, *fields[3:])


def _merged(old: RawPost, new: RawPost, place: str) -> RawPost:
    if old == new:
        return old
    if old.title and new.title and old.title != new.title and title_id(old.title) != title_id(new.title):
        raise InputError(f'{place}: the id "{new.id}" is already that of another post. Give each its own id.')
    # The same copy leads whichever came first: one with a title, and then the one with more text.
    best, other = sorted((old, new), key=lambda post: (bool(post.title), len(post.text), repr(post)))[::-1]
    return RawPost._make(mine or theirs for mine, theirs in zip(best, other, strict=True))
