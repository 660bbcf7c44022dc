"""org.funfair.workshop."""

from funfair.daemon.cabinet.workshop import Conversation, Workshop
from funfair.daemon.control.varlink import Feed, Interface, Parameters
from funfair.games.engine import WrongPhaseError


class WorkshopMethods(Interface):
    name = "org.funfair.workshop"

    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop

    def self_test(self, device: str) -> Feed:
        return ConversationFeed(self._workshop.self_test(device.lower()), self._workshop)

    def calibrate(self, device: str) -> Feed:
        return ConversationFeed(self._workshop.calibrate(device.lower()), self._workshop)

    def answer(self, text: str) -> None:
        if (conversation := self._workshop.conversation) is None:
            raise WrongPhaseError("no self-test or calibration is running")
        conversation.answer(text)


class ConversationFeed(Feed):
    gap_seconds = 0.01

    def __init__(self, conversation: Conversation, workshop: Workshop) -> None:
        self._conversation = conversation
        self._workshop = workshop

    def news(self) -> Parameters | None:
        over = self._conversation.outcome.done()
        if self._conversation.lines:
            return self._conversation.lines.popleft()
        if over:
            self._conversation.outcome.result()
            self.finished = True
            return {}
        return None

    def close(self) -> None:
        if self._workshop.conversation is self._conversation:
            self._workshop.abort("its client has gone")
