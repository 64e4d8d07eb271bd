"""A sentence encoder that knows only which words a text has. That is enough for plain talk."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.tiny_model import build_tiny_bert

_scratch = TemporaryDirectory(prefix="tagmend-encoder-")


@cache
def tiny_encoder():
    from annotator.demo import calls
    from mlcore.insights.acts import examples
    from mlcore.insights.parsing import spoken

    words = spoken(f"{examples()} {Path(calls.__file__).read_text()}").split()
    return str(build_tiny_bert(_scratch.name, set(words)))
