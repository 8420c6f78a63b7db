"""A heat's result, and the question whether to queue again."""

from kivy.properties import BooleanProperty, ListProperty, StringProperty
from kivy.uix.boxlayout import BoxLayout

from anywheel_phone.wire import Result
from anywheel_phone.wording import Wording


class ResultScreen(BoxLayout):
    title = StringProperty("")
    figures = ListProperty([("", "")] * 3)  # the place, the time and the rank, each with its caption
    listening = BooleanProperty(False)

    def show(self, result: Result, say: Wording, *, listening: bool) -> None:
        self.title, self.figures, self.listening = say.outcome(result), say.figures(result), listening
