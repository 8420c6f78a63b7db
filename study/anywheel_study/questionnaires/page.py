"""The page of a questionnaire that a study chose."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from pathlib import Path

from anywheel_plumbing.drafts import replace_file
from anywheel_study.local_page import Reply
from anywheel_study.questionnaire import AskingPage
from anywheel_study.questionnaires.answers import LONGEST_TEXT, Answer, read_answers, read_fields
from anywheel_study.questionnaires.form import Form, in_language

_ENCODED_BYTES = 9  # the most that one of a browser's characters takes in a form
_NAME_BYTES = 500


class FormPage(AskingPage):
    """`save` is given the answers and the language in which they were sent.

    Until then, each change is kept in `draft`, from which a later page carries on after a crash.
    """

    styles = ("page.css", "items.css")

    def __init__(
        self,
        form: Form,
        participant: str,
        when: str,
        language: str,
        save: Callable[[dict[str, Answer], str], None],
        draft: Path | None = None,
    ) -> None:
        super().__init__(participant, when, language)
        self._form, self._save, self._draft = form, save, draft
        self.most_bytes = sum(
            _NAME_BYTES * (len(item.choices) + 2) + LONGEST_TEXT * _ENCODED_BYTES * (item.type == "text")
            for item in form.items
        )

    def questions(self, language: str, sent: bytes | None, *, is_unsaved: bool = False) -> str:
        fields = read_fields(self._read_draft() if sent is None else sent)
        return self.render(
            "items.html",
            language,
            form=self._form,
            words=partial(in_language, language=language),
            fields=fields,
            wrong=[] if sent is None else read_answers(self._form, fields)[1],
            longest_text=LONGEST_TEXT,
            participant=self.participant,
            when=self.when,
            is_unsaved=is_unsaved,
        )

    def keep(self, sent: bytes, language: str) -> bool:
        answers, wrong = read_answers(self._form, read_fields(sent))
        if wrong:
            return False
        self._save(answers, language)
        if self._draft:
            with suppress(OSError):
                self._draft.unlink()
        return True

    def post(self, query: str, body: bytes) -> Reply:
        if query != "draft":
            return super().post(query, body)
        with self._saving, suppress(OSError):  # a full disk is reported when the answers are sent
            if self._draft and not self._is_saved:
                replace_file(self._draft, body)
        return Reply(status=HTTPStatus.ACCEPTED)

    def _read_draft(self) -> bytes:
        try:
            return self._draft.read_bytes() if self._draft else b""
        except OSError:
            return b""
