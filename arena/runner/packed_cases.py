"""A plan's cases, compressed until each is played, so that a long run holds little more than a short one."""

import pickle
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import cast, overload

from arena.tasks.protocol import Case


class PackedCase:
    __slots__ = ("_content", "id", "post")

    def __init__(self, case: Case) -> None:
        self.id, self.post = case.id, case.post.id
        self._content: Case | bytes = case
        with suppress(pickle.PicklingError, AttributeError, TypeError):  # a user's case may hold anything
            self._content = zlib.compress(pickle.dumps(case), 1)

    def unpacked(self) -> Case:
        content = self._content
        return cast(Case, pickle.loads(zlib.decompress(content))) if isinstance(content, bytes) else content


class PackedCases(Sequence[Case]):
    def __init__(self, cases: Iterable[Case]) -> None:
        self.packed = [PackedCase(case) for case in cases]

    def __len__(self) -> int:
        return len(self.packed)

    @overload
    def __getitem__(self, index: int) -> Case: ...
    @overload
    def __getitem__(self, index: slice) -> list[Case]: ...
    def __getitem__(self, index: int | slice) -> Case | list[Case]:
        if isinstance(index, slice):
            return [each.unpacked() for each in self.packed[index]]
        return self.packed[index].unpacked()
