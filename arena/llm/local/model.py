"""The model behind ``local:HUB_NAME_OR_FOLDER``."""

import random
from collections.abc import Callable
from typing import TYPE_CHECKING

from arena.core.call_path import rng
from arena.core.calls import Completion, Request
from arena.core.errors import InputError, RunStopped
from arena.llm.local import store
from arena.llm.local.checkpoint import check_checkpoint
from arena.llm.local.worker import Worker

if TYPE_CHECKING:
    from arena.llm.local.decoder import Decoder


class LocalModel:
    """Loads on its first call. To run another kind of network, override ``check`` and ``load``."""

    reads_tokens = True

    def __init__(self, name: str) -> None:
        self.name = name
        self._worker = Worker[Completion]()
        self._decoder: Decoder | InputError | RunStopped | None = None

    def check(self) -> None:
        """Raises InputError for a name or a folder that can't be run. Downloads nothing."""
        if folder := store.own_folder(self.name):
            check_checkpoint(folder)

    def load(self) -> "Decoder":
        from arena.llm.local.decoder import Decoder
        from arena.llm.local.onnx_network import OnnxNetwork
        from arena.llm.local.vocabulary import Vocabulary

        folder = store.converted(self.name)
        try:
            network = OnnxNetwork(folder)
        except Exception as error:  # onnxruntime's errors have no common base
            cause = " ".join(str(error).split())
            raise RunStopped(f"{folder} can't be loaded: {cause}. Delete it to convert again.") from None
        return Decoder(network, Vocabulary(folder), f"{self.name}@{store.revision(folder)}")

    async def complete(self, request: Request) -> Completion:
        chance = rng("tokens") if request.seed is None else random.Random(request.seed)

        def work(abandoned: Callable[[], bool]) -> Completion:
            return self._loaded().complete(request, chance, abandoned)

        return await self._worker.run(work)

    def _loaded(self) -> "Decoder":
        if self._decoder is None:
            try:
                self._decoder = self.load()
            except (InputError, RunStopped) as error:
                self._decoder = error  # or every waiting call would try the download again
        if isinstance(self._decoder, Exception):
            raise self._decoder
        return self._decoder
