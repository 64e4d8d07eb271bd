import pytest
from playwright.sync_api import expect

from annotator.models import Flag, Verdict
from tests.factories import add_utterances
from tests.queues import labels_of, make_queue


def test_one_key_takes_the_suggestion_and_one_keeps_the_labels(project, desk):
    desk.shows("The model disagrees.", "#reason")
    expect(desk.page.locator("#comparison mark")).to_have_text(["zendeskORG", "zendeskPROD"])
    expect(desk.page.locator("#editor .suspect")).to_have_text("zendesk")
    desk.press("a", "Enter")
    desk.wait_until_saved()
    assert labels_of(project, 0) == "we use [zendesk](PROD) daily"
    assert [v.is_correction for v in Verdict.objects.order_by("pk")] == [True, False]


def test_every_edit_works_by_keyboard_alone(project, desk):
    desk.press("1", "Escape", "Shift+KeyX")
    desk.press("r", "ArrowRight", "ArrowRight", "Shift+ArrowRight", "2", "n", "q", "w", "Enter")
    desk.press("Shift+Digit4")
    desk.wait_until_saved()
    assert [labels_of(project, n) for n in range(3)] == [
        "we use zendesk daily",
        "ring [maria lopez](PER) at [acme corp](ORG) today",
        "[nothing](PROD) here",
    ]


def test_every_edit_works_by_mouse_alone(project, desk):
    desk.click("Remove")
    desk.token("daily").click()
    desk.click("PROD 4")
    desk.click("Start a token earlier")
    desk.click("Save my edits")
    desk.drag("lopez", "maria")
    desk.drag("acme", "corp")
    desk.click("ORG 2")
    desk.click("Save my edits")
    desk.wait_until_saved()
    assert labels_of(project, 0) == "we use [zendesk daily](PROD)"
    assert labels_of(project, 1) == "ring [maria lopez](PER) at [acme corp](ORG) today"


def test_no_run_of_edits_makes_invalid_spans(desk):
    broken = desk.page.evaluate("""async () => {
        const { Draft } = await import("/static/desk/draft.js");
        const draft = new Draft([0, 2, 4, 6, 8, 10].map((n) => [n, n + 1]), []);
        let seed = 1;
        const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];
        const edits = ["step", "widen", "nextSpan", "remove", "redraw", "setType", "moveEdge"];
        for (let n = 0; n < 20000; n++) {
            const edit = pick(edits), way = pick([-1, 1]);
            const given = { setType: ["X"], moveEdge: [pick(["from", "to"]), way] };
            draft[edit](...(given[edit] ?? [way]));
            const edges = draft.spans.flatMap((span) => [span.start, span.end]);
            if (edges.some((edge, i) => edge <= edges[i - 1])) return { edit, edges };
        }
    }""")
    assert broken is None


def test_awkward_text_keeps_its_offsets_and_markup_stays_text(project, desk_of):
    cases = [
        ("👩‍👩‍👧 [cafe\u0301](ORG) 😀 𝒳", "r", "👩‍👩‍👧 [cafe\u0301 😀](ORG) 𝒳"),
        ("اتصل [محمد](PER) اليوم", "ArrowLeft 1", "اتصل [محمد](PER) [اليوم](GPE)"),
        ("𠮷は[東](GPE)京に", "r", "𠮷は[東京](GPE)に"),
        ("<img src=x> [a](ORG)\n<b>b</b>", "4", "<img src=x> [a](PROD)\n<b>b</b>"),
    ]
    add_utterances(project, "dev", [*(case[0] for case in cases), ""])
    desk = desk_of("ann").open(make_queue(project, kind="audit", split="dev"))
    for _, keys, _ in cases:
        desk.press(*keys.split())
        assert desk.page.locator("#desk img, #item b").count() == 0
        desk.press("Enter")
    desk.press("1", "Enter")
    desk.shows("Nothing left", "#empty")
    assert [labels_of(project, n, "dev") for n in range(4)] == [case[2] for case in cases]


def test_a_type_beyond_the_ninth_has_a_key(project, queue, desk_of):
    project.entity_types = [*project.entity_types, *"ABCDE", "WORK", "ZONE"]
    project.save()
    desk = desk_of("ann").open()
    desk.press("t", "ArrowDown", "ArrowDown", "Enter", "Enter")
    desk.wait_until_saved()
    assert labels_of(project, 0) == "we use [zendesk](ZONE) daily"


def test_skip_flag_and_undo(project, desk):
    desk.press("a", "s", "f")
    desk.page.keyboard.type("is a name said?\n")
    desk.shows("Zendesk")
    desk.wait_until_saved()
    assert (Flag.objects.get().comment, Flag.objects.get().utterance.position) == (
        "is a name said?",
        2,
    )
    desk.press("z", "z", "z")
    desk.shows("daily")
    desk.wait_until_saved()
    assert (labels_of(project, 0), Flag.objects.count()) == ("we use [zendesk](ORG) daily", 0)
    desk.press("3", "Enter")
    desk.shows("lopez")
    desk.wait_until_saved()
    assert labels_of(project, 0) == "we use [zendesk](PER) daily"


def test_an_earlier_verdict_is_changed_from_the_history_and_edits_in_hand_survive(project, desk):
    desk.press("a", "r")
    desk.wait_until_saved()
    desk.press("h")
    desk.click("Change")
    desk.shows("Your earlier verdict", "#heading")
    desk.press("1", "Enter", "Enter")
    desk.wait_until_saved()
    assert labels_of(project, 0) == "we use [zendesk](GPE) daily"
    assert labels_of(project, 1) == "ring [maria lopez](PER) at acme corp today"


def test_fix_everywhere_mends_the_ticked_mentions_and_one_undo_takes_it_back(project, desk):
    desk.press("a")
    desk.shows("2 other mentions", "#offer")
    desk.press("v")
    desk.page.get_by_label("or zendesk again").uncheck()
    desk.page.keyboard.press("Enter")
    desk.shows("Fixed 1 mention.", "#last")
    assert labels_of(project, 3) == "is [Zendesk](PROD) down"
    assert labels_of(project, 4) == "or [zendesk](ORG) again"
    desk.press("z")
    desk.wait_until_saved()
    assert labels_of(project, 3) == "is [Zendesk](ORG) down"
    assert labels_of(project, 0) == "we use [zendesk](PROD) daily"


@pytest.mark.parametrize(("key", "text"), [("?", "Take the suggestion"), ("g", "<b>Brands</b>")])
def test_help_is_one_key_away_and_no_key_judges_behind_it(project, queue, desk_of, key, text):
    project.guidelines = "<b>Brands</b> are ORG."
    project.save()
    desk = desk_of("ann").open()
    desk.press(key)
    desk.shows(text, "dialog[open]")
    desk.press("a", "Escape", "s")
    desk.wait_until_saved()
    assert not Verdict.objects.exists()


def test_a_screen_reader_is_told_the_item_and_each_edit(desk):
    desk.shows("we use zendesk daily. Labels: zendesk, ORG.", "#tools [role=status]")
    desk.shows("Suggested: zendesk, PROD.", "#tools [role=status]")
    expect(desk.page.get_by_role("application", name="Span editor")).to_be_focused()
    desk.press("r")
    desk.shows("Selected: zendesk daily, ORG.", "#tools [role=status]")


def test_nothing_scrolls_sideways_at_200_percent_zoom(desk):
    desk.page.set_viewport_size({"width": 640, "height": 360})
    assert desk.page.evaluate("document.documentElement.scrollWidth") <= 640


def test_an_empty_desk_says_why_and_starts_by_itself(project, desk_of):
    desk = desk_of("ann").open()
    desk.shows("Nothing to review yet", "#empty")
    make_queue(project)
    desk.shows("zendesk")


def test_in_a_long_utterance_the_suspect_and_the_suggestion_are_both_in_sight(project, desk_of):
    long = "and so on " * 200 + "with [zendesk](ORG)"
    add_utterances(project, "dev", [long])
    queue = make_queue(project, {0: long.replace("ORG", "PROD")}, split="dev")
    desk = desk_of("ann").open(queue)
    desk.wait_until_ready()
    suspect, finding = (desk.page.locator(part) for part in ("#editor .suspect", ".finding"))
    for part in (suspect, finding):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert (
        suspect.bounding_box()["y"] + suspect.bounding_box()["height"] < finding.bounding_box()["y"]
    )
