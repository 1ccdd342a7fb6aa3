"""The whole way from ``data=`` to clean threads, one at a time."""

import os
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from arena.core.data_options import DataOptions
from arena.core.errors import InputError
from arena.core.threads import Post, Thread
from arena.files.archives import open_sources
from arena.files.located import Decoding
from arena.files.text import text_lines
from arena.importers.assembly import Assembler
from arena.importers.detection import Detector
from arena.importers.download import CITATION, WINNING_ARGS, fetch_winning_args
from arena.importers.funnel import Funnel
from arena.importers.pseudonyms import Pseudonyms
from arena.importers.raw import RawComment, RawPost
from arena.importers.splits import side_of
from arena.importers.staging import Staging
from arena.importers.topics import sensitive_note, sensitive_subject


class Corpus:
    """One reading of the data. Every file is read before the first thread comes out."""

    def __init__(self, options: DataOptions) -> None:
        if not options.data:
            raise InputError("no data given. Add data=PATH: a file or folder of posts, threads or pairs.")
        if options.split_date and not options.split:
            raise InputError("split_date needs a side. Add split=train or split=test.")
        self.options = options
        self.funnel = Funnel()
        self.has_pairs = False
        """Whether the source made pairs of its own. Known once the first thread is out."""
        self._data = options.data
        self._sensitive: Counter[str] = Counter()

    def paths(self) -> list[Path]:
        if self._data == WINNING_ARGS and not Path(self._data).exists():
            self.funnel.note(CITATION)
            return [fetch_winning_args()]
        if re.match(r"https?://", self._data):
            raise InputError(f"{self._data}: data= takes a path. Download the file first.")
        names = [self._data]
        if "," in self._data and not os.path.exists(os.path.expanduser(self._data)):  # noqa: PTH110, PTH111
            names = [name.strip() for name in self._data.split(",") if name.strip()]
        return [Path(os.path.expanduser(name)) for name in names]  # noqa: PTH111

    def threads(self, with_comments: bool = True) -> Iterator[Thread]:
        removed = read_removal_list(self.options.removal_list)
        try:
            with closing(Staging()) as staging:
                self._stage(staging, with_comments)
                assembler = Assembler(
                    self.funnel,
                    Pseudonyms(staging.authors()),
                    removed,
                    self.options.mask_award,
                    self.options.data_rules,
                )
                yield from self._assemble(staging, assembler)
        except sqlite3.OperationalError as error:
            raise InputError(
                f"{self._data}: no room to sort it ({error}). Point TMPDIR at a larger disk."
            ) from None
        if self._sensitive:
            self.funnel.note(sensitive_note(self._sensitive, "the data's"))

    def _stage(self, staging: Staging, with_comments: bool) -> None:
        for item, record in Detector(self.options, self.funnel).read(self.paths()):
            if isinstance(item, RawComment):
                self.funnel.add("read", "comments")
                # Until a post comes, a row without a parent may turn out to be one.
                if with_comments or (item.parentless and not self.funnel.count("read", "posts")):
                    staging.add_comment(item)
            elif isinstance(item, RawPost):
                self.funnel.add("read", "posts", staging.add_post(item, record.place))
            else:
                self.funnel.add("dropped", item.reason)
        for row in () if self.funnel.count("read", "posts") else staging.take_openings():
            self.funnel.add("read", "comments", -1)
            post = RawPost(row.thread, "", row.text, row.author, row.created)
            self.funnel.add("read", "posts", staging.add_post(post, self._data))
        if not self.funnel.count("read", "posts") and self.funnel.count("read", "comments"):
            raise InputError(
                f"{self._data}: it holds comments but not their posts. "
                "Give the folder that has both, or data=POSTS,COMMENTS."
            )
        if not with_comments:
            staging.drop_comments()
        if self.options.data_rules > 1:
            staging.find_threads()
        if strays := staging.finish():
            self.funnel.add("dropped", "comments: their post is not in the data", strays)
        self.has_pairs = staging.has_pairs

    def _assemble(self, staging: Staging, assembler: Assembler) -> Iterator[Thread]:
        kept = 0
        for raw, comments in staging.threads():
            post = assembler.post(raw)
            reason = "on the removal list" if assembler.is_removed(raw) else self._reason_to_drop(post)
            if reason:
                self.funnel.add("dropped", f"posts: {reason}")
                if comments:
                    self.funnel.add("dropped", "comments: their post was dropped", len(comments))
            else:
                kept += 1
                yield assembler.thread(post, raw.author, comments)
        if not kept:
            raise InputError(f"{self._data}: no posts are left.{self.funnel.dropped()}")
        self._check_parents()

    def _check_parents(self) -> None:
        missing, replies = self.funnel.replies[False], self.funnel.replies.total()
        # One or two say little, unless they are most of the comments.
        telling = missing > 2 or (missing == 2 and self.funnel.count("read", "comments") < 4)
        if self.options.data_rules > 1 and telling and 2 * missing > replies:
            message = (
                f"{self._data}: the parents of {missing:,} of {replies:,} replies are missing, so deltas and "
                "dialogues would be lost. Most likely the parents' ids are written differently from the "
                "comments' own, the wrong column was taken (see columns.parent= and columns.id=), or this is "
                "a sample of comments and not whole threads."
            )
            if not self.options.skip_bad_lines:
                raise InputError(f"{message} To go on regardless, add skip_bad_lines=true.")
            self.funnel.note(message)

    def _reason_to_drop(self, post: Post) -> str | None:
        if not post.title:
            return "no title"
        if self.options.split and side_of(post, self.options) != self.options.split:
            return "on the other side of the split"
        if subject := sensitive_subject(post):
            if self.options.screen:
                return f"sensitive subject ({subject})"
            self._sensitive[subject] += 1
        return None


def read_removal_list(path: Path | None) -> frozenset[str]:
    if path is None:
        return frozenset()
    entries: set[str] = set()
    for source in open_sources(path):
        if source.kind != "text":
            raise InputError(f"{source.name}: a removal list is plain text. Save it with one entry a line.")
        for line in text_lines(source.name, source.stream, Decoding()):
            for word in re.findall(r"""[^\s,;"']+""", line.partition("#")[0].lower()):
                entries |= {word, re.sub(r"^(?:.*/u(?:ser)?/|u/|t[13]_)", "", word).rstrip("/")}
    return frozenset(entries)
