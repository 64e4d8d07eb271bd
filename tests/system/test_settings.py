import pytest

from tests.installation import Installation


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://elm"),
        ("REDIS_URL", "localhost:6379"),
        ("PUBLIC_URL", "tagmend.example.com"),
        ("TIME_ZONE", "Mars"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(tmp_path, name, value):
    done = Installation(tmp_path / "home", **{name: value}).attempt("token", "anyone")
    (line,) = done.stderr.splitlines()
    assert (done.returncode, f"TAGMEND_{name} must" in line) == (1, True)


def test_a_home_that_is_a_file_is_named_in_one_line(tmp_path):
    (tmp_path / "home").touch()
    (line,) = Installation(tmp_path / "home").attempt("token", "anyone").stderr.splitlines()
    assert "TAGMEND_HOME" in line
