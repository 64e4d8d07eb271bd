"""The review desk in a browser, as tests use it."""

from django.conf import settings
from django.test import Client
from playwright.sync_api import expect


class Desk:
    def __init__(self, page, address, project, user):
        self.page, self.user = page, user
        self.url = f"{address}/projects/{project.slug}/review/"
        client = Client()
        client.force_login(user)
        name = settings.SESSION_COOKIE_NAME
        cookie = {"name": name, "value": client.cookies[name].value, "url": address}
        page.context.add_cookies([cookie])

    def open(self, queue=None):
        self.page.goto(f"{self.url}?queue={queue.pk}" if queue else self.url)
        return self

    def wait_until_ready(self):
        """The desk ignores keys for a moment after it shows an item."""
        self.page.wait_for_selector("#item[data-ready]")

    def wait_until_holding(self, items):
        """With the one on screen."""
        self.page.wait_for_selector(f'#desk[data-held="{items}"]')

    def press(self, *keys):
        for key in keys:
            self.wait_until_ready()
            self.page.keyboard.press(key)

    def click(self, name):
        self.wait_until_ready()
        self.page.get_by_role("button", name=name).first.click()

    def drag(self, first, last):
        """From a point inside one token to a point inside another."""
        self.wait_until_ready()
        self.token(first).hover()
        self.page.mouse.down()
        box = self.token(last).bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 3, box["y"] + box["height"] / 2)
        self.page.mouse.up()

    def token(self, text):
        return self.page.locator("#editor .token").get_by_text(text, exact=True)

    def shows(self, text, where="#editor"):
        expect(self.page.locator(where)).to_contain_text(text, timeout=20_000)
        expect(self.page.locator(where)).to_be_visible()

    def wait_until_saved(self):
        self.shows("All saved", "#saving")
