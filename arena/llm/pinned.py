"""The small models that the arena itself depends on, each at one revision, and how they are opened."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from arena.core.errors import RunStopped


class PinnedModel(NamedTuple):
    name: str
    revision: str
    """A commit on the Hugging Face hub, so that a new upload changes no result."""

    def fetch(self, filename: str) -> Path:
        """Only the first call for a file uses the network. Raises RunStopped when it can't be had."""
        import huggingface_hub

        kept = huggingface_hub.try_to_load_from_cache(self.name, filename, revision=self.revision)
        if isinstance(kept, str):
            return Path(kept)
        try:
            return Path(huggingface_hub.hf_hub_download(self.name, filename, revision=self.revision))
        except Exception as error:  # the hub's client lets its HTTP library's errors through
            raise RunStopped(
                f"could not download {filename} of {self.name} ({type(error).__name__}). Check the "
                "connection, or point HF_HOME at a copy of a Hugging Face cache that holds the model."
            ) from error


def read_tokenizer(file: Path) -> Any:
    """Without the padding and cutting that a published file may ask for."""
    from tokenizers import Tokenizer

    settings = json.loads(file.read_bytes()) | {"padding": None, "truncation": None}
    tokenizer = Tokenizer.from_str(json.dumps(settings))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def open_session(graph: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # onnxruntime ignores OMP_NUM_THREADS by itself, and 0 leaves the choice to it.
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    # Spinning threads starve each other as soon as anything else wants a core.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
