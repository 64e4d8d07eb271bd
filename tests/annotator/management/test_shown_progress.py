from annotator.management.progress import shown_progress
from tests.servers import eventually


def test_progress_shows_while_one_call_blocks(capsys):
    with shown_progress("Asking the server"):
        assert eventually(lambda: capsys.readouterr().err).startswith("Asking the server")
