import pytest
from django.contrib.auth import authenticate
from django.test import Client

from annotator.api.lead.urls import of_a_project
from annotator.models import Project
from annotator.services import labels
from annotator.views.lead_urls import urlpatterns
from tests.factories import TYPES, api_client, make_member, make_project

FORM = {"name": "Calls", "round_percent": 6, "second_opinion_percent": 10}
WRITING_PAGES = {
    "start-audit", "discard-audit", "start-test-check", "resolve-flag", "edit-utterance",
    "revert-utterance", "settings", "members", "remove-member", "fix-phrase", "undo-phrase-fix",
}  # fmt: skip


def test_whoever_creates_a_project_leads_it(lead_of):
    lead = lead_of()
    response = lead.post("projects/", slug="new", name="New", entity_types=["PER"])
    assert response.status_code == 201
    project = Project.objects.get(slug="new")
    assert project.memberships.get().user == lead.user
    assert (project.entity_types, project.splits.count()) == (["PER"], 4)
    assert lead.post("projects/", slug="new", name="Again").status_code == 400


def test_a_refused_project_leaves_nothing_behind(lead_of):
    response = lead_of().post("projects/", slug="new", name="New", entity_types=["PER", "per"])
    assert "only in its capitals" in response.text
    assert not Project.objects.filter(slug="new").exists()


def test_a_name_is_enough_for_a_new_project(lead_of):
    def create(name):
        return lead.pages.post("/new-project/", {"name": name}, follow=True)

    lead = lead_of()
    assert create("Café calls, 2027").redirect_chain == [("/projects/cafe-calls-2027/", 302)]
    assert "Another project has this short name" in create("Calls").text
    assert "Give a short name" in create("通話").text


@pytest.mark.parametrize("role", ["annotator", "engineer"])
def test_only_leads_create_projects(db, client, role):
    user = make_member(make_project(), role)
    client.force_login(user)
    assert client.post("/new-project/", FORM | {"slug": "new"}).status_code == 403
    assert api_client(user).post("/api/v1/projects/", {"slug": "n", "name": "N"}).status_code == 403


@pytest.mark.parametrize(
    ("role", "link", "has_admin"),
    [("annotator", "/projects/calls/review/", False), ("engineer", "/projects/calls/", True)],
)
def test_the_list_leads_each_role_to_its_work(db, client, role, link, has_admin):
    make_project("other")
    user = make_member(make_project(), role)
    client.force_login(user)
    page = client.get("/").text
    assert f'href="{link}"' in page
    assert ('href="/admin/"' in page) == has_admin
    assert "other" not in page
    assert api_client(user).get("/api/v1/projects/").json()["count"] == 1


def test_types_may_be_typed_on_lines_or_with_commas(lead_of):
    lead = lead_of()
    lead.submit("settings/", **FORM, entity_types=" PER, ORG\r\n\r\nProduct name;PER")
    settings = lead.read("")
    assert settings["entity_types"] == ["PER", "ORG", "Product name"]
    assert settings["second_opinion_percent"] == 10


def test_a_type_in_use_cannot_vanish_even_from_the_history(lead_of):
    lead = lead_of(train=["ring [Northwind](ORG)"])
    assert "use ORG." in lead.submit("settings/", **FORM, entity_types="PER").text
    labels.relabel(lead.project, {lead.row(0): ()}, reason="edit", author=None)
    assert "use ORG." in lead.call("patch", "", entity_types=["PER"], name="X").json()["detail"]
    assert (lead.read("")["name"], lead.read("")["entity_types"]) == ("calls", TYPES)
    assert lead.call("patch", "", entity_types=["ORG"]).json()["entity_types"] == ["ORG"]


@pytest.mark.parametrize("share", [-1, 101, "nan", "many"])
def test_a_share_must_be_a_percentage(lead_of, share):
    lead = lead_of()
    assert lead.call("patch", "", second_opinion_percent=share).status_code == 400
    assert lead.submit("settings/", **FORM | {"round_percent": share}).context["form"].errors


def test_a_first_password_is_shown_once(lead_of):
    lead = lead_of()
    response = lead.submit("settings/members/", name="newcomer", role="annotator")
    password = response.context["newcomer"]["password"]
    assert password in response.text
    assert "no-store" in response["Cache-Control"]
    assert authenticate(response.wsgi_request, username="newcomer", password=password)
    assert password not in lead.submit("settings/members/", name="newcomer", role="lead").text


def test_the_api_gives_a_password_only_for_a_new_user(lead_of):
    lead = lead_of()
    assert lead.call("post", "members/", name="new", role="annotator").json()["password"]
    member = {"name": "new", "role": "engineer"}
    assert lead.call("post", "members/", **member).json() == member
    assert lead.call("post", "members/", name="two words", role="lead").status_code == 400
    assert lead.read("members/") == [{"name": "lead", "role": "lead"}, member]
    assert lead.call("delete", "members/new/").status_code == 204
    assert len(lead.read("members/")) == 1


def test_a_project_keeps_a_lead(lead_of):
    lead = lead_of()
    assert "only lead" in lead.submit("settings/members/", name="lead", role="engineer").text
    assert "only lead" in lead.call("delete", "members/lead/").json()["detail"]
    successor = make_member(lead.project, "lead", "successor")
    response = lead.submit("settings/members/remove/", name="lead", role="lead")
    assert response.redirect_chain == [("/", 302)]
    assert lead.project.memberships.get().user == successor


def test_every_page_and_endpoint_checks_the_role(lead_of):
    lead = lead_of(train=["hello"], test=["hello"])
    users = {role: make_member(lead.project, role) for role in ("annotator", "engineer")}
    users["stranger"] = make_member(make_project("other"), "lead", "stranger")
    for role, user in users.items():
        client = Client()
        client.force_login(user)
        for prefix, patterns in (("", urlpatterns), ("/api/v1", of_a_project)):
            for pattern in patterns:
                path = str(pattern.pattern).replace("<int:pk>", str(lead.row(0).pk))
                url = f"{prefix}/projects/calls/{path.replace('<str:name>', 'lead')}"
                refusals = {404 if role == "stranger" else 403, 405}
                may_read = role == "engineer" or (role == "annotator" and not path)
                if not may_read:
                    assert client.get(url).status_code in refusals, (role, url)
                # To an engineer, a page that only reads answers a POST as it does a GET.
                if prefix or role != "engineer" or pattern.name in WRITING_PAGES:
                    assert client.post(url).status_code in refusals, (role, url)
