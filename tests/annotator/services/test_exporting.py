import csv
import io
import json

import pytest

from annotator.models import Project, Utterance
from annotator.services import exporting, labels
from annotator.services.importing import import_utterances
from mlcore.corpus.formats import read_utterances
from mlcore.corpus.spans import Span
from mlcore.errors import InputError
from tests.factories import make_member

pytestmark = pytest.mark.django_db
FILES = {
    "a.conll": "-DOCSTART- -X- O\n\n# id = a\n=Elm NNP S-PER\nrang VBD O\n\nOak NNP S-ORG\n\n",
    "a.csv": "Sentence;Word;POS;Tag\r\n1;'=Elm;NNP;B-PER\r\n;rang;VBD;O\r\n2;Oak;NNP;B-ORG\r\n",
    "a.jsonl": '{"id": 7, "text": "=Elm rang", "label": [[0, 4, "PER"]], "m": {"a": null}}\n'
    '{"id": 8, "text": "Oak", "label": [[0, 3, "ORG"]]}\n',
    "b.jsonl": '{"tokens": ["=Elm", "rang"], "ner_tags": ["U-PER", "O"], "pos": [1, 2]}\n'
    '{"tokens": ["Oak"], "ner_tags": ["U-ORG"], "pos": [1]}\n',
}


def imported(tmp_path, name, content=None):
    (tmp_path / name).write_bytes((content or FILES[name]).encode())
    import_utterances("calls", read_utterances(tmp_path / name))
    return Project.objects.get()


def exported(project, format="", **options):
    return b"".join(exporting.export(project, "train", format, **options).chunks).decode()


def mend(project, author=None):
    """Corrects the first utterance and confirms the second."""
    first, second = Utterance.objects.order_by("position")
    verdicts = {first: [Span(0, 4, "ORG")], second: second.spans}
    labels.relabel(project, verdicts, reason="verdict", author=author)


@pytest.mark.parametrize("name", FILES)
def test_a_file_comes_back_as_it_went_in_but_for_the_mended_label(tmp_path, name):
    project = imported(tmp_path, name)
    assert exported(project) == FILES[name]
    mend(project)
    assert exported(project) == FILES[name].replace("PER", "ORG")
    assert exported(project, snapshot=1) == exported(project, content="original") == FILES[name]


def test_a_later_table_adds_its_columns(tmp_path):
    imported(tmp_path, "a.csv")
    project = imported(tmp_path, "b.csv", "Sentence,token,tag,note\n3,hello,O,unclear\n")
    rows = exported(project).splitlines()
    assert (rows[0], rows[-1]) == ("Sentence;Word;POS;Tag;note", "3;hello;;O;unclear")


def test_the_outputs_name_chooses_the_format_and_plain_text_gives_way_to_jsonl(tmp_path):
    project = imported(tmp_path, "a.txt", "ring Elm\n")
    assert json.loads(exported(project)) == {"text": "ring Elm", "spans": [], "labelled": False}
    assert exported(project, file_name="out.CONLL") == "ring\t_\nElm\t_\n\n"


def test_the_list_of_changes_says_before_after_who_and_when(tmp_path):
    project = imported(tmp_path, "a.conll")
    mend(project, make_member(project))
    (row,) = csv.DictReader(io.StringIO(exported(project, content="changes").lstrip("\ufeff")))
    assert row.pop("when").endswith("+00:00")
    assert row == {
        "position": "0", "id": "a", "text": "'=Elm rang", "before": "'=Elm (PER 0-4)",
        "after": "'=Elm (ORG 0-4)", "who": "annotator", "why": "verdict", "snapshot": "2",
    }  # fmt: skip
    record = json.loads(exported(project, "jsonl", content="changes"))
    assert record["after"] == [{"start": 0, "end": 4, "label": "ORG"}]
    assert exported(project, "jsonl", content="changes", snapshot=1) == ""


def test_what_cannot_be_exported_is_refused_before_anything_is_written(tmp_path):
    project = imported(tmp_path, "a.conll")
    with pytest.raises(InputError, match="no snapshot 9"):
        exporting.export(project, "train", snapshot=9)
    with pytest.raises(InputError, match=r"test split is empty.*train"):
        exporting.export(project, "test")
    with pytest.raises(InputError, match="csv or jsonl"):
        exporting.export(project, "train", "conll", content="changes")
