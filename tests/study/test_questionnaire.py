import threading
import urllib.error
import urllib.request

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from anywheel_study.questionnaire import QuestionnairePage, read_ratings
from anywheel_study.questionnaires.choice import Chosen, load_form
from anywheel_study.questionnaires.page import FormPage
from anywheel_study.questionnaires.preview import EXAMPLE
from anywheel_study.results import SSQ_ITEMS
from tests.rigs.browser import PHONE, chromium, open_page
from tests.rigs.processes import wait_until

ALL_ONES = "&".join(f"{item}=1" for item in SSQ_ITEMS)
WANTED = {item: number % 4 for number, item in enumerate(SSQ_ITEMS)}


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def asking():
    with QuestionnairePage("P01", "before", "en") as page:
        yield page


def post(link, form):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(link, form.encode()) as reply:
            return reply.status
    except urllib.error.HTTPError as error:
        error.close()
        return error.code


def answer(page, items=SSQ_ITEMS):
    choices = ", ".join(f"[name={item}][value='{WANTED[item]}']" for item in items)
    page.locator(choices).evaluate_all("choices => choices.forEach(choice => choice.click())")


def wait_for_offline_copy(page):
    is_kept = """async () => Boolean(
        (await navigator.serviceWorker.getRegistration())?.active && (await caches.match(location.pathname))
    )"""
    wait_until(lambda: page.evaluate(is_kept), 30, "the page's worker and its copy of the page")


def test_a_participant_answers_in_spanish_and_cannot_skip_a_symptom(browser, asking):
    with open_page(browser, asking.link) as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        assert page.inner_text("h1") == "How do you feel right now?"
        page.click("text=Español")
        page.wait_for_selector("text=Dolor de cabeza")
        page.wait_for_load_state()
        answer(page, SSQ_ITEMS[1:])
        page.click("button")
        assert not asking.answered.is_set()
        page.get_by_role("radiogroup", name="Malestar general").get_by_label("Nada").check()
        page.click("button")
        page.wait_for_selector("text=Gracias")
    assert asking.answered.wait(5) and asking.ratings == WANTED
    assert all(url.startswith(asking.link) for url in requests)


def test_answers_outlast_the_language_link_a_reload_and_a_closed_tab(browser, asking):
    with open_page(browser, asking.link) as page:
        answer(page, SSQ_ITEMS[:5])
        page.click("text=Español")
        expect(page.locator("h1")).to_contain_text("Cómo")
        expect(page.locator("input:checked")).to_have_count(5)
        answer(page, SSQ_ITEMS[5:])
        page.reload()
        expect(page.locator("input:checked")).to_have_count(16)
        page.close()
        page = page.context.new_page()
        page.goto(asking.link)
        page.click("button")
        expect(page.locator("h1")).to_have_text("Thank you")
        assert page.evaluate("localStorage.length") == 0
    assert asking.ratings == WANTED


def test_thanks_come_only_once_the_answers_are_saved(browser):
    saved, began, has_room = [], threading.Event(), threading.Event()

    def save(ratings):
        if not began.is_set():
            began.set()
            raise OSError(28, "No space left on device")
        has_room.wait(30)
        saved.append(ratings)

    with QuestionnairePage("P01", "after", "en", save) as asking, open_page(browser, asking.link) as page:
        answer(page)
        page.click("button")
        expect(page.get_by_role("alert")).to_contain_text("could not be saved")
        assert not asking.answered.is_set()
        with page.expect_request(lambda request: request.method == "POST"):
            page.click("button")
        expect(page.locator("button")).to_be_disabled()
        assert "Thank you" not in page.content()
        has_room.set()
        expect(page.locator("h1")).to_have_text("Thank you")
        assert saved == [WANTED]


def test_a_double_click_and_a_reload_after_the_runner_has_ended_still_give_thanks(browser):
    saved = []
    with open_page(browser, "about:blank") as page:
        with QuestionnairePage("P01", "after", "es", saved.append) as asking:
            page.goto(asking.link)
            answer(page)
            page.dblclick("button")
            assert asking.answered.wait(30)
        expect(page.locator("h1")).to_have_text("Gracias")
        wait_for_offline_copy(page)
        page.reload()
        expect(page.locator("h1")).to_have_text("Gracias")
    assert saved == [WANTED]


def test_sending_to_a_runner_that_has_stopped_says_so_and_keeps_the_answers(browser):
    with open_page(browser, "about:blank") as page:
        with QuestionnairePage("P01", "after", "en") as asking:
            page.goto(asking.link)
            wait_for_offline_copy(page)
            answer(page)
        page.reload()
        page.click("button")
        expect(page.get_by_role("alert")).to_contain_text("the study has stopped")
        expect(page.locator("input:checked")).to_have_count(16)


def test_only_the_link_answers_and_only_in_full_and_only_once(asking):
    assert asking.server_address[0] == "127.0.0.1"
    assert post(asking.link[:-1], ALL_ONES) == 404
    assert post(asking.link, ALL_ONES.replace("nausea=1", "nausea=4")) == 400
    assert not asking.answered.is_set()
    assert post(asking.link, ALL_ONES) == 200
    post(asking.link, ALL_ONES.replace("=1", "=2"))
    assert asking.ratings == dict.fromkeys(SSQ_ITEMS, 1)


@given(st.lists(st.binary(max_size=8) | st.sampled_from([b"&", b"nausea=", b"2", b"%"])).map(b"".join))
def test_any_form_gives_only_valid_ratings(form):
    assert all(item in SSQ_ITEMS and 0 <= rating <= 3 for item, rating in read_ratings(form).items())


def test_a_labs_questionnaire_outlasts_a_crash_and_its_words_stay_text(browser, tmp_path):
    form, saved, draft = load_form(Chosen(file=EXAMPLE.name), EXAMPLE.parent), [], tmp_path / "P01/one.draft"
    form.items[0].text = markup = "</textarea><img src=x onerror=alert(1)> {{ 7 }} ñ"

    def serve():
        return FormPage(form, "P01", "after-condition", "en", lambda *sent: saved.append(sent), draft)

    with open_page(browser, "about:blank", **PHONE) as page:
        with serve() as asking:
            page.goto(asking.link)
            page.get_by_role("radiogroup", name=markup).get_by_label("Strongly agree").check()
            page.get_by_label("Jerks").check()
            page.get_by_role("textbox", name="Anything else").fill(markup)
            wait_until(lambda: draft.exists() and b"onerror" in draft.read_bytes(), what="the draft")
        with serve() as asking:
            page.goto(f"{asking.link}?es")
            expect(page.locator("textarea")).to_have_value(markup)
            assert not page.locator("img").count()
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            page.get_by_role("radiogroup", name="pelearme").get_by_label("Ni sí ni no").check()
            page.get_by_label("10 Total").check()
            page.fill("[name='item.speed']", "900")
            page.click("button")
            expect(page.locator(".wrong")).to_contain_text("desde 0 hasta 200")
            page.fill("[name='item.speed']", "62,5")
            page.click("button")
            expect(page.locator("h1")).to_have_text("Gracias")
    answers = {"obeyed": 5, "fought": 3, "safe": 10, "noticed": ["Jerks"], "speed": 62.5, "comment": markup}
    assert saved == [(answers, "es")] and not draft.exists()
