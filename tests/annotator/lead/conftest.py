import pytest

from tests.factories import make_member, make_project
from tests.queues import Reviewer


class Lead(Reviewer):
    """A project's lead, at its API and its pages."""

    def __init__(self, project, pages):
        super().__init__(project, make_member(project, "lead"))
        self.project, self.pages = project, pages
        pages.force_login(self.user)

    def call(self, method, path, **body):
        url = f"/api/v1/projects/{self.project.slug}/{path}"
        if method == "get":
            return self.client.get(url, body)
        return getattr(self.client, method)(url, body, format="json")

    def read(self, path, **query):
        response = self.call("get", path, **query)
        assert response.status_code == 200, response.content
        return response.json().get("results", response.json())

    def page(self, path, **query):
        response = self.pages.get(f"/projects/{self.project.slug}/{path}", query)
        assert response.status_code == 200
        return response.text

    def submit(self, path, **fields):
        return self.pages.post(f"/projects/{self.project.slug}/{path}", fields, follow=True)

    def row(self, position, split="train"):
        return self.project.splits.get(name=split).utterances.get(position=position)


@pytest.fixture
def lead_of(db, client):
    return lambda **splits: Lead(make_project(**splits), client)
