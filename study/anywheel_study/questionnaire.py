"""What the page of every questionnaire does, and the page of the Simulator Sickness Questionnaire."""

import threading
from collections.abc import Callable
from http import HTTPStatus
from urllib.parse import parse_qsl

from anywheel_study.local_page import LocalPage, Reply, page_file
from anywheel_study.results import SSQ_ITEMS

_RATINGS = ("0", "1", "2", "3")

Ratings = dict[str, int]


class AskingPage(LocalPage):
    """Takes one full set of answers, and thanks the participant once they are saved."""

    script = "form.js"

    def __init__(self, participant: str, when: str, language: str) -> None:
        super().__init__(language)
        self.participant, self.when = participant, when
        self.answered = threading.Event()
        self._is_saved = False
        self._saving = threading.Lock()

    def questions(self, language: str, sent: bytes | None, *, is_unsaved: bool = False) -> str:
        """The form, filled in with what was sent."""
        raise NotImplementedError

    def keep(self, sent: bytes, language: str) -> bool:
        """Saves the answers if they are complete. After an OSError, the participant can send them again."""
        raise NotImplementedError

    def get(self, query: str) -> Reply:
        if query == "worker":
            return Reply(page_file("worker.js"), content_type="text/javascript")
        language = self.language_for(query)
        if self._is_saved:
            return Reply(self.render("thanks.html", language, when=self.when))
        return Reply(self.questions(language, None))

    def post(self, query: str, body: bytes) -> Reply:
        language = self.language_for(query)
        try:
            with self._saving:
                self._is_saved = self._is_saved or self.keep(body, language)
        except OSError:
            return Reply(self.questions(language, body, is_unsaved=True), HTTPStatus.INTERNAL_SERVER_ERROR)
        if not self._is_saved:
            return Reply(self.questions(language, body), HTTPStatus.BAD_REQUEST)
        return self.get(language)

    def after_post(self) -> None:
        if self._is_saved:
            self.answered.set()


class QuestionnairePage(AskingPage):
    """Asks the Simulator Sickness Questionnaire."""

    def __init__(
        self, participant: str, when: str, language: str, save: Callable[[Ratings], None] = lambda _: None
    ) -> None:
        super().__init__(participant, when, language)
        self.ratings: Ratings = {}
        self._save = save

    def questions(self, language: str, sent: bytes | None, *, is_unsaved: bool = False) -> str:
        values = {"participant": self.participant, "when": self.when, "is_unsaved": is_unsaved}
        return self.render(
            "sickness.html", language, items=SSQ_ITEMS, ticked=read_ratings(sent or b""), **values
        )

    def keep(self, sent: bytes, language: str) -> bool:
        ratings = read_ratings(sent)
        if len(ratings) == len(SSQ_ITEMS):
            self._save(ratings)
            self.ratings = ratings
        return bool(self.ratings)


def read_ratings(form: bytes) -> Ratings:
    """The items that have a valid rating."""
    given = dict(parse_qsl(form.decode(errors="replace")))
    return {item: int(given[item]) for item in SSQ_ITEMS if given.get(item) in _RATINGS}
