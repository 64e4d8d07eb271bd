import json

import pytest

from mlcore.corpus.formats import Options, read_utterances, write_utterances
from mlcore.errors import InputError


class Files:
    """Writes a file and reads it back in one step."""

    def __init__(self, folder):
        self.folder = folder

    def open(self, name, content, **options):
        if isinstance(content, list):
            content = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in content)
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_utterances(path, Options(**options), name=name)

    def read(self, name, content, **options):
        return list(self.open(name, content, **options))

    def entities(self, name, content, **options):
        return [
            None if u.spans is None else [(u.text[a:b], label) for a, b, label in u.spans]
            for u in self.read(name, content, **options)
        ]

    def refusal(self, name, content, **options):
        with pytest.raises(InputError) as refused:
            self.read(name, content, **options)
        return str(refused.value)

    def rewritten(self, name, content, mend=None, format="", **options):
        """The export, after `mend` has given new spans to utterances by their index."""
        file = self.open(name, content, **options)
        utterances = list(file)
        for index, spans in (mend or {}).items():
            utterances[index].spans = spans
        for utterance in utterances:
            utterance.extra = json.loads(json.dumps(utterance.extra))
        return "".join(write_utterances(utterances, format or file.layout.format, file.layout))

    def records(self, *arguments, **options):
        return [json.loads(line) for line in self.rewritten(*arguments, **options).splitlines()]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return Files(tmp_path_factory.mktemp("files"))
