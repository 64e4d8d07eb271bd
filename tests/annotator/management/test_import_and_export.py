import pytest
from django.core.management import call_command

from annotator.services import exporting

pytestmark = pytest.mark.django_db
CONTENT = "Zoë\tB-PER\nrang\tO\n"


@pytest.fixture
def imported(tmp_path):
    (tmp_path / "a.txt").write_bytes(CONTENT.encode("cp850"))
    call_command("import", "calls", str(tmp_path / "a.txt"), "--split=dev", "--encoding=cp850")


def test_a_file_is_imported_and_exported_as_utf8(capsysbinary, imported):
    assert b"dev split of calls: 1 added" in capsysbinary.readouterr().out
    call_command("export", "calls", "--split=dev")
    assert capsysbinary.readouterr().out == CONTENT.encode()


def test_an_export_that_fails_leaves_the_earlier_file(imported, tmp_path, monkeypatch):
    def failing():
        yield b"half"
        raise OSError("No space left on device")

    output = tmp_path / "out" / "a.conll"
    output.parent.mkdir()
    call_command("export", "calls", "--split=dev", f"--output={output}")
    monkeypatch.setattr(exporting, "_encoded", lambda pieces: failing())
    with pytest.raises(OSError, match="No space"):
        call_command("export", "calls", "--split=dev", f"--output={output}")
    assert [path.read_bytes() for path in output.parent.iterdir()] == [CONTENT.encode()]
