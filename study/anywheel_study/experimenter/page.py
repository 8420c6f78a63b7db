"""Serves the experimenter's page, and takes the simulator's reports for it."""

from http import HTTPStatus

import msgspec

from anywheel_protocol.supervision import Progress
from anywheel_study.experimenter.desk import Desk
from anywheel_study.local_page import LocalPage, Reply
from anywheel_study.notes import LONGEST_NOTE
from anywheel_study.phrases import say


class ExperimenterPage(LocalPage):
    styles = ("page.css", "experimenter.css")
    script = "experimenter.js"
    most_bytes = 2**18

    def __init__(self, study_name: str, desk: Desk, language: str) -> None:
        super().__init__(language)
        self._study_name, self.desk = study_name, desk
        self.simulator_link = f"{self.link}?progress"

    def get(self, query: str) -> Reply:
        if query.startswith("state="):
            return _json(self.desk.state(self.language_for(query.removeprefix("state="))))
        language = self.language_for(query)
        texts = say.in_language(language).texts
        words = {key.removeprefix("desk."): text for key, text in texts.items() if key.startswith("desk.")}
        return Reply(
            self.render(
                "experimenter.html", language, study=self._study_name, words=words, longest=LONGEST_NOTE
            )
        )

    def post(self, query: str, body: bytes) -> Reply:
        desk, text = self.desk, body.decode(errors="replace").strip()
        try:
            if query == "progress":
                return _json(desk.hear(msgspec.json.decode(text, type=Progress)))
            if query in ("pause", "resume"):
                desk.pause(query == "pause")
            elif query == "note" and 0 < len(text) <= LONGEST_NOTE:
                desk.write(text)
            elif query != "repeat":
                return Reply(status=HTTPStatus.BAD_REQUEST)
            elif not desk.repeat(msgspec.json.decode(text, type=int)):
                return Reply(status=HTTPStatus.CONFLICT)
        except msgspec.DecodeError:
            return Reply(status=HTTPStatus.BAD_REQUEST)
        except OSError:
            return Reply(status=HTTPStatus.INTERNAL_SERVER_ERROR)
        return Reply()


def _json(value: object) -> Reply:
    return Reply(msgspec.json.encode(value).decode(), content_type="application/json")
