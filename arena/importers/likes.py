"""A user's own table of posts with account, date, text and likes."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from arena.core.call_path import digest
from arena.core.errors import InputError, suggest
from arena.core.pictures import Picture
from arena.core.threads import Post
from arena.files.values import YEAR_LAST, seconds_of, whole_number
from arena.importers.funnel import Funnel
from arena.importers.likes_options import LikesOptions
from arena.importers.likes_outcomes import MARKS, decimal_mark, outcome_of
from arena.importers.likes_pictures import PictureFiles, could_name_a_file
from arena.importers.raw import BadValue, label_of, text_of
from arena.importers.splits import side_of
from arena.importers.topics import sensitive_subject, topic_of

if TYPE_CHECKING:
    from arena.files.located import Decoding, Located

FEWEST_POSTS = 5
"""Of an account. With fewer, a percentile says little."""
UNSEEN = "The table's pictures are not shown in this run, though they may explain part of a post's response."
NO_FILES = 'The column "image" names no file, and nothing is downloaded from an address.'
# The names that are recognised for each role, best first.
_NAMES = {
    "likes": "likes like_count likes_count favorite_count favorites favourites reactions",
    "text": "text full_text tweet_text post_text tweet post content message caption body",
    "date": "date created_at created timestamp datetime posted posted_at published time",
    "account": "account account_name username user_name screen_name handle author user page brand",
    "id": "id post_id tweet_id",
    "topic": "topic category",
    "source": "source_text page_text",
    "image": "image image_path image_file",
}
# Reddit's records have a field called likes, which is empty.
_REDDIT = {"link_id", "selftext", "subreddit", "op_text", "op_title"}


class LikedPost(NamedTuple):
    id: str
    account: str
    """For grouping only. No case or prompt holds it."""
    created: float
    text: str
    likes: float
    """Or whatever outcome= names."""
    topic: str
    source: str
    """The text of the page that the post is about, or empty."""
    percentile: float = 0.0
    """Of its likes among all its account's posts, ties at half."""
    picture: Picture | None = None


def holds_likes(options: LikesOptions) -> bool:
    """By the names of the columns. A bad path is simply not such a table."""
    if "likes" in options.named_columns:
        return True
    with suppress(InputError):
        for row in _quietly(options):
            return _REDDIT.isdisjoint(row) and not {"account", *_NAMES["likes"].split()}.isdisjoint(row)
    return False


def holds_pictures(options: LikesOptions) -> bool:
    """Whether the models will be shown any. What is wrong with the table is left for load_likes to say."""
    if options.reads_pictures and holds_likes(options):
        names = _names_for("image", options)
        with suppress(InputError):
            cells = (next((row[name] for name in names if name in row), None) for row in _quietly(options))
            return any(map(_could_be_a_picture, cells))
    return False


def _could_be_a_picture(cell: Any) -> bool:
    with suppress(BadValue):
        return could_name_a_file(label_of(cell))
    return False


def load_likes(options: LikesOptions, funnel: Funnel) -> list[LikedPost]:
    """In order of time. Percentiles come before the split and the screen, so neither changes a level."""
    if options.split_date and not options.split:
        raise InputError("split_date needs a side. Add split=train or split=test.")
    by_account: defaultdict[str, dict[str, LikedPost]] = defaultdict(dict)
    stands = "the highest number stands" if options.outcome else "the most likes stand"
    for post in sorted(_posts(options, funnel), key=lambda post: (post.likes, post[:-1])):
        funnel.add("dropped", f"posts: listed twice ({stands})", post.id in by_account[post.account])
        by_account[post.account][post.id] = post
    kept = []
    for post in (post for own in by_account.values() for post in _ranked(own.values())):
        if reason := _reason_to_drop(post, len(by_account[post.account]), options):
            funnel.add("dropped", f"posts: {reason}")
        else:
            kept.append(post)
    if not kept:
        raise InputError(f"{options.data}: no posts are left.{funnel.dropped()}")
    return sorted(kept, key=lambda post: (post.created, post.id))


def _ranked(posts: Iterable[LikedPost]) -> Iterator[LikedPost]:
    likes = sorted(post.likes for post in posts)
    for post in posts:
        twice_the_rank = bisect_left(likes, post.likes) + bisect_right(likes, post.likes)
        yield post._replace(percentile=50 * twice_the_rank / len(likes))


def _reason_to_drop(post: LikedPost, account_size: int, options: LikesOptions) -> str | None:
    titled = Post(id=post.id, title=post.text, created=post.created)
    if account_size < FEWEST_POSTS:
        return f"their account has fewer than {FEWEST_POSTS} posts"
    if options.split and side_of(titled, options) != options.split:
        return "on the other side of the split"
    if options.screen and (subject := sensitive_subject(titled)):
        return f"sensitive subject ({subject})"
    return None


def _quietly(options: LikesOptions) -> "Iterator[Located[Any]]":
    from arena.files.located import Decoding

    return _rows(options, Decoding(options.encoding, lambda _: None, lambda _: None))


def _rows(options: LikesOptions, reading: "Decoding") -> "Iterator[Located[Any]]":
    from arena.files.rows import read_rows
    from arena.files.tables import column_key

    known = {*" ".join(_NAMES.values()).split(), *map(column_key, options.named_columns.values())}
    return read_rows(options.table, reading, known) if options.data else iter(())


def _names_for(role: str, options: LikesOptions) -> list[str]:
    from arena.files.tables import column_key

    chosen = options.named_columns
    return [column_key(chosen[role])] if role in chosen else _NAMES[role].split()


def _by_role(row: "Located[Any]", roles: Mapping[str, list[str]], options: LikesOptions) -> dict[str, Any]:
    cells, chosen = {}, options.named_columns
    for role, names in roles.items():
        if name := next((name for name in names if name in row), None):
            cells[role] = row[name]
        elif role in chosen or role in ("likes", "text", "date"):
            hint = suggest(names[0], row)
            key = "outcome" if role == "likes" and options.outcome else f"columns.{role}"
            other = ", or another measure with outcome=NAME" if key == "columns.likes" else ""
            raise InputError(f'{row.place}: no column "{names[0]}". {hint} Name it with {key}=NAME{other}.')
    return cells


def _posts(options: LikesOptions, funnel: Funnel) -> Iterator[LikedPost]:
    from arena.files.located import Decoding
    from arena.importers.cleaning import plain_text
    from arena.importers.corpus import read_removal_list
    from arena.importers.pseudonyms import scrub
    from arena.importers.unread import Unread

    def bad_line(message: str) -> None:
        if not options.skip_bad_lines:
            raise InputError(message)
        funnel.add("dropped", "lines: unreadable")
        funnel.note(f"Skipped {message}")

    def clean(value: Any) -> str:
        return scrub(plain_text(text_of(value), lambda _: None))

    if unknown := [role for role in options.columns if role not in _NAMES]:
        raise InputError(f'unknown option "columns.{unknown[0]}". {suggest(unknown[0], _NAMES)}')
    if options.outcome and "likes" in options.columns:
        raise InputError("outcome= and columns.likes= both name the column of numbers. Give one.")
    reading = Decoding(options.encoding, bad_line, funnel.note)
    rows, unread, roles = [], Unread(), {role: _names_for(role, options) for role in _NAMES}
    for row in _rows(options, reading):
        rows.append((row.place, cells := _by_role(row, roles, options) | {"table": row.file}))
        unread.look(row, [*cells.values()])
    for note in unread.notes(str(options.data)):
        funnel.note(note)
    day_first = _day_first(rows) if options.day_first is None else options.day_first
    removed = {account_name(entry) for entry in read_removal_list(options.removal_list)} - {""}
    if not rows:
        raise InputError(f"{options.data}: the table has no readable row under a header.")
    funnel.add("read", "posts", len(rows))
    number, files = _number_reader(rows, options), PictureFiles(options.table, options.image_folder)
    shows_pictures = options.reads_pictures and any(_could_be_a_picture(row.get("image")) for _, row in rows)

    def picture_of(cells: Mapping[str, Any]) -> Picture | None:
        if not shows_pictures:
            if cells.get("image"):
                funnel.note(f"{NO_FILES} {UNSEEN}" if options.reads_pictures else UNSEEN)
            return None
        return files.in_cell(path, cells["table"]) if (path := label_of(cells.get("image"))) else None

    for place, cells in rows:
        if "account" not in cells:
            funnel.note("No column of accounts was found, so all posts count as one account's.")
        try:
            account = account_name(label_of(cells.get("account", "all")) or "")
            text = clean(cells["text"])
            given = {"account": account, "text": text} | {k: label_of(cells[k]) for k in ("date", "likes")}
            if missing := [role for role, value in given.items() if not value]:
                funnel.add("dropped", f"posts: no {missing[0].replace('likes', options.outcome_name)}")
            elif {account, account_name(label_of(cells.get("id")) or "")} & removed:
                funnel.add("dropped", "posts: on the removal list")
            else:
                created, likes = _seconds(cells["date"], day_first), number(cells["likes"])
                topic, source = label_of(cells.get("topic")) or topic_of(text), clean(cells.get("source"))
                picture = picture_of(cells)
                key = digest(account, created, text, *([picture.hash] if picture else []))
                yield LikedPost(key, account, created, text, likes, topic, source, picture=picture)
        except BadValue as error:
            bad_line(f"{place}: {error}")


def _number_reader(
    rows: Iterable[tuple[str, Mapping[str, Any]]], options: LikesOptions
) -> Callable[[Any], float]:
    if (column := options.outcome) is None:
        return _likes
    cells = [(place, row["likes"]) for place, row in rows]
    mark = MARKS[options.decimal_mark] if options.decimal_mark else decimal_mark(cells)
    return lambda cell: outcome_of(cell, mark, column)


def _day_first(rows: Iterable[tuple[str, Mapping[str, Any]]]) -> bool | None:
    """Whether 01/02/2024 is in February is settled once, by the whole column."""
    found = [(place, day) for place, row in rows if (day := YEAR_LAST.fullmatch(str(row["date"]).strip()))]
    month_first = any(int(day[3]) > 12 for _, day in found)
    dotted = not month_first and all(day[2] == "." for _, day in found)
    if (dotted or any(int(day[1]) > 12 for _, day in found)) == month_first:
        raise InputError(
            f'{found[0][0]}: the dates, such as "{found[0][1][0][:40]}", do not show whether the day or '
            "the month comes first. Add day_first=true or day_first=false."
        )
    return not month_first


def _seconds(cell: Any, day_first: bool | None) -> float:
    if (seconds := seconds_of(str(cell).strip(), day_first)) is None:
        raise BadValue(f'"{str(cell)[:40]}" is no date. Write it as 2024-03-31 or 2024-03-31 18:05.')
    return float(round(seconds))


def account_name(written: str) -> str:
    return unicodedata.normalize("NFKC", written).casefold().removeprefix("@").rstrip(".")


def _likes(value: Any) -> int:
    if isinstance(value, bool) or (likes := whole_number(value)) is None or likes < 0:
        raise BadValue(f'the likes are "{str(value)[:40]}". Write a whole number of 0 or more, as 1200.')
    return likes
