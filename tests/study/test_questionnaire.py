import urllib.error
import urllib.request

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_study.questionnaire import QuestionnairePage, read_ratings
from anywheel_study.results import SSQ_ITEMS
from tests.rigs.browser import chromium, open_page

ALL_ONES = "&".join(f"{item}=1" for item in SSQ_ITEMS)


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


def test_a_participant_answers_in_spanish_and_cannot_skip_a_symptom(asking):
    wanted = {item: number % 4 for number, item in enumerate(SSQ_ITEMS)}
    with chromium() as browser, open_page(browser, asking.link) as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        assert page.inner_text("h1") == "How do you feel right now?"
        page.click("text=Español")
        page.wait_for_selector("text=Dolor de cabeza")
        for item in SSQ_ITEMS[1:]:
            page.check(f"[name={item}][value='{wanted[item]}']", force=True)
        page.click("button")
        assert not asking.answered.is_set()
        page.get_by_role("radiogroup", name="Malestar general").get_by_label("Nada").check()
        page.click("button")
        page.wait_for_selector("text=Gracias")
    assert asking.answered.wait(5) and asking.ratings == wanted
    assert all(url.startswith(asking.link) for url in requests)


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
