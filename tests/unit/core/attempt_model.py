"""The reference model of one question's attempts, for test_attempt_machine.py."""

from dataclasses import dataclass, field


@dataclass
class Answer:
    state: tuple
    is_correct: bool
    earlier_hint_count: int  # in its round


@dataclass
class Round:
    attempts: list[Answer] = field(default_factory=list)
    hint_count: int = 0
    milliseconds: int = 0


@dataclass
class QuestionModel:
    rounds: list[Round] = field(default_factory=lambda: [Round()])
    last_state: tuple = ()
    figures_at_answer: tuple = ()  # the round's time and the game's move count
    last_hint: tuple = ()
    is_shown: bool = False

    @property
    def attempts(self):
        return [answer for round_ in self.rounds for answer in round_.attempts]

    def add_answer(self, controller):
        round_ = self.rounds[-1]
        state = controller.game.state
        answer = Answer(state, controller.rules.is_solved(state), round_.hint_count)
        previous = round_.attempts[-1] if round_.attempts else None
        is_repeat = previous and (
            previous.state == state or (previous.is_correct and answer.is_correct)
        )
        if not is_repeat:
            round_.attempts.append(answer)
        self.last_state = state
        self.figures_at_answer = (round_.milliseconds, len(controller.game.move_log))

    def start_game(self):
        self.last_hint = ()
        self.is_shown = False

    def is_correct_on_first_attempt(self, round_index):
        attempts = self.rounds[round_index].attempts
        return bool(attempts) and attempts[0].is_correct and not attempts[0].earlier_hint_count

    def compute_score(self, puzzle):
        state = self.last_state
        if not state or not puzzle.TRAITS.is_quiz:
            return float(bool(state))
        return puzzle.create_rules(state).compute_score(state).fraction
