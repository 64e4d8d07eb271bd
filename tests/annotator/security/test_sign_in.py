import stat

import pytest
from django.contrib.auth.models import User
from django.test import Client

from annotator.home import prepare_home
from annotator.models import ApiToken
from annotator.services import accounts
from tests.factories import PASSWORD, make_member, make_project

NEW_PASSWORD = "another-long-password"


@pytest.fixture
def user(db):
    return make_member(make_project())


def sign_in(password, address="127.0.0.1", url="/login/"):
    form = {"username": "annotator", "password": password}
    return Client().post(url, form, REMOTE_ADDR=address).status_code


def api_status(token):
    return (
        Client().get("/api/v1/projects/", headers={"Authorization": f"Token {token}"}).status_code
    )


@pytest.mark.parametrize("url", ["/login/", "/admin/login/"])
def test_five_wrong_passwords_lock_that_address_out_and_no_other(user, url):
    assert [sign_in("wrong", url=url) for _ in range(5)] == [200] * 4 + [429]
    assert sign_in(PASSWORD, url=url) == 429
    assert sign_in(PASSWORD, address="127.0.0.2") == 302


def test_a_user_changes_their_password_and_other_browsers_are_signed_out(user, client):
    elsewhere = Client()
    for browser in (client, elsewhere):
        browser.force_login(user)
    form = {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    client.post("/account/password/", form)
    assert (client.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)
    assert (sign_in(PASSWORD), sign_in(NEW_PASSWORD)) == (200, 302)


def test_an_administrator_resets_a_password(user, client):
    client.force_login(User.objects.create_superuser("admin"))
    form = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    client.post(f"/admin/auth/user/{user.pk}/password/", form)
    assert sign_in(NEW_PASSWORD) == 302


def test_a_token_is_stored_hashed_and_can_be_revoked(user, client):
    kept, revoked = accounts.issue_token(user), accounts.issue_token(user)
    assert kept[8:] not in str(list(ApiToken.objects.values()))
    client.force_login(user)
    client.post("/account/", {"revoke": revoked[:8]})
    assert (api_status(kept), api_status(revoked)) == (200, 401)
    User.objects.update(is_active=False)
    assert api_status(kept) == 401


def test_a_browser_session_needs_the_csrf_token_to_write(user):
    client = Client(enforce_csrf_checks=True)
    client.force_login(user)
    for url in ("/account/", "/api/v1/projects/calls/review/next/"):
        assert client.post(url).status_code == 403


def test_the_first_password_is_random_and_given_once(db):
    first = accounts.create_first_administrator()
    assert accounts.create_first_administrator() is None
    assert User.objects.get().check_password(first)
    User.objects.all().delete()
    assert accounts.create_first_administrator() not in (first, None)


def test_each_installation_has_a_secret_key_that_only_its_owner_reads(tmp_path):
    assert (
        prepare_home(tmp_path / "a") == prepare_home(tmp_path / "a") != prepare_home(tmp_path / "b")
    )
    for name in ("secret-key", "tagmend.sqlite3"):
        assert stat.S_IMODE((tmp_path / "a" / name).stat().st_mode) == 0o600
    assert stat.S_IMODE((tmp_path / "a").stat().st_mode) == 0o700
