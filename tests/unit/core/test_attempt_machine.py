"""A state machine that compares every reported figure with the model in attempt_model.py."""

from random import Random

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from puzzle.core.controller import Controller
from puzzle.core.question_set import Pupil
from puzzle.core.rules import to_percent
from puzzle.core.search import finish
from puzzle.export.scorm.attempt import Attempt
from puzzle.formats import result_code, text
from puzzle.kinds.cards import solver
from tests.support import FakeClock, MemoryStore, choose_random_move, open_saved_set
from tests.unit.core.attempt_model import QuestionModel, Round
from tests.unit.core.controller_driver import CHECKED_LIST, LIMITED_LIST, compute_plan
from tests.unit.export.test_scorm import FakeLms

LIVE_LIST = "# Live\na\nb\nc"
SENTENCE = "# Sentence\n@kind sentence\na b\n@extra x"
SWAP_BOARD = "# Board\n@kind swap\n2 1\n4 3"
INDENTED_CODE = "# Code\n@feedback check\n@indent on\n```\nif a:\n    b\n```"
DOCUMENT_TEXTS = [
    f"# Set\n{INDENTED_CODE}\n{LIVE_LIST}",
    LIVE_LIST,
    CHECKED_LIST,
    f"# Set\n{LIVE_LIST}\n{CHECKED_LIST}",
    f"# Set\n{LIMITED_LIST}\n{SENTENCE}",
    f"# Set\n{SWAP_BOARD}\n{CHECKED_LIST}",
    f"# Set\n@homework on\n{SENTENCE}\n{LIMITED_LIST}",
]


class SetMachine(RuleBasedStateMachine):
    """Plays in either of two tabs that share one store. `tabs[0]` is the visible one."""

    @initialize(document_text=st.sampled_from(DOCUMENT_TEXTS))
    def open_tabs(self, document_text):
        self.document = text.parse(document_text)
        self.store = MemoryStore()
        self.clock = FakeClock()
        self.models = [QuestionModel() for _ in self.document.questions]
        self.tab_count = 0
        self.tabs = [self.open_tab(), self.open_tab()]
        self.questions.set_visible(True)

    def open_tab(self):
        self.tab_count += 1
        return open_saved_set(self.document, self.store, self.clock, self.tab_count)

    @property
    def questions(self):
        return self.tabs[0].questions

    @property
    def controller(self) -> Controller:
        return self.questions.get_controller(self.questions.current_index)

    @property
    def model(self) -> QuestionModel:
        return self.models[self.questions.current_index]

    def is_on_question(self):
        return self.questions.current_index is not None

    def is_on_summary(self):
        return self.document.has_summary and not self.is_on_question()

    def advance_clock(self):
        self.clock.now += 1000
        if self.controller.game.has_started and self.controller.outcome == "playing":
            self.model.rounds[-1].milliseconds += 1000

    def is_last_answer(self, controller, model):
        return bool(model.rounds[-1].attempts) and model.last_state == controller.game.state

    def update_model_after_move(self):
        controller = self.controller
        is_graded = not controller.puzzle.is_graded_on_check
        is_graded = is_graded or self.is_last_answer(controller, self.model)
        is_correct = controller.rules.is_solved(controller.game.state)
        if is_graded and is_correct and not self.model.is_shown:
            self.model.add_answer(controller)

    def play_move(self, move):
        controller = self.controller
        self.advance_clock()
        distractors = controller.rules.get_used_distractors(controller.game.state)
        if not controller.play_move(move):
            return
        self.update_model_after_move()
        has_new_distractor = (
            controller.rules.get_used_distractors(controller.game.state) - distractors
        )
        if has_new_distractor and not controller.puzzle.is_graded_on_check:
            self.model.add_answer(controller)

    @precondition(is_on_question)
    @rule(seed=st.integers(0, 99), should_check=st.booleans())
    def play_random_move(self, seed, should_check):
        game = self.controller.game
        self.play_move(choose_random_move(game.rules, game.state, Random(seed)))
        if should_check:
            self.check_answer()

    @precondition(is_on_question)
    @rule()
    def play_solution(self):
        game = self.controller.game
        for move in finish(solver.search(game.rules, game.state, {})).moves:
            self.play_move(move)

    def update_model_for_check(self, controller, model):
        is_new = controller.game.state != controller.rules.start
        is_new = is_new and not self.is_last_answer(controller, model)
        if is_new and len(model.rounds[-1].attempts) != controller.puzzle.attempt_limit:
            model.add_answer(controller)

    @precondition(is_on_question)
    @rule()
    def check_answer(self):
        self.advance_clock()
        if self.controller.puzzle.is_graded_on_check:
            self.update_model_for_check(self.controller, self.model)
        self.controller.check_answer()

    @precondition(is_on_question)
    @rule(method=st.sampled_from([Controller.undo, Controller.redo, Controller.restart_game]))
    def run_history_command(self, method):
        self.advance_clock()
        game = self.controller.game
        if method(self.controller):
            self.update_model_after_move()
        elif self.controller.game is not game:
            self.model.start_game()

    @precondition(is_on_question)
    @rule(should_play=st.booleans())
    def use_hint(self, should_play):
        controller = self.controller
        if "hint" not in controller.enabled_actions:
            return
        self.advance_clock()
        compute_plan(controller)
        move = controller.plan.next_move
        hint = (move, len(controller.game.move_log))
        self.model.rounds[-1].hint_count += hint != self.model.last_hint
        self.model.last_hint = hint
        if not should_play:
            controller.request_hint()
            return
        controller.play_solution_move()
        self.model.is_shown |= controller.rules.is_solved(controller.game.state)

    def run_navigation(self, command):
        self.questions.set_visible(False)
        command()
        self.questions.set_visible(True)

    def update_model_for_submission(self):
        for index in self.questions.round_indices:
            controller = self.questions.get_controller(index)
            model = self.models[index]
            attempts = model.rounds[-1].attempts
            is_solved = attempts and attempts[-1].is_correct
            if controller.puzzle.TRAITS.is_quiz and not (is_solved or model.is_shown):
                self.update_model_for_check(controller, model)

    @precondition(lambda self: self.document.has_summary)
    @rule(offset=st.sampled_from([1, 2, -1]))
    def change_position(self, offset):
        questions = self.questions
        is_last = questions.snapshot.position + offset >= len(questions.round_indices)
        if is_last and not self.document.homework:
            self.update_model_for_submission()
        self.run_navigation(lambda: questions.advance_position(offset))

    @precondition(is_on_summary)
    @rule()
    def retry_missed(self):
        for model in self.models:
            if not (self.document.homework or model.is_correct_on_first_attempt(-1)):
                model.rounds.append(Round())
                model.start_game()
        self.run_navigation(self.questions.retry_missed)

    @precondition(is_on_summary)
    @rule(should_undo=st.booleans())
    def restart_set(self, should_undo):
        self.run_navigation(self.questions.restart_set)
        if should_undo:
            self.tabs[0].write()
            self.tabs[1].read()
            self.run_navigation(self.questions.undo_restart)
        elif not self.document.homework:
            self.models = [QuestionModel() for _ in self.models]

    @rule(should_reload=st.booleans())
    def switch_tab(self, should_reload):
        self.questions.set_visible(False)
        self.tabs[0].write()
        self.tabs[1].write()  # A hidden tab that has not read the change must not undo it.
        self.tabs = [self.open_tab() if should_reload else self.tabs[1], self.tabs[0]]
        self.tabs[0].read()
        self.questions.set_visible(True)

    @invariant()
    def check_question_figures(self):
        if not self.is_on_question():
            return
        status = self.controller.get_status()
        puzzle = self.controller.puzzle
        model = self.model
        round_ = model.rounds[-1]
        assert status.attempt_count == len(round_.attempts)
        hinted_rounds = [round_] if puzzle.is_shuffled else model.rounds
        assert status.hint_count == sum(hinted.hint_count for hinted in hinted_rounds)
        if puzzle.attempt_limit:
            assert status.remaining_attempts == puzzle.attempt_limit - len(round_.attempts)
        if puzzle.TRAITS.is_quiz:
            assert status.elapsed_milliseconds == round_.milliseconds
            expected_score = model.compute_score(puzzle) if round_.attempts else None
            assert (status.last_score and status.last_score.fraction) == expected_score
        if status.score:
            assert status.score == status.last_score
            assert status.result_figures == model.figures_at_answer
        assert status.outcome != "solved" or round_.attempts[-1].is_correct
        assert not status.correct_pieces & status.incorrect_pieces

    @invariant()
    def check_summary_code_and_scorm(self):
        questions = self.questions
        models = self.models
        scores = list(map(QuestionModel.compute_score, models, questions.questions, strict=True))
        assert questions.compute_scores() == scores
        first_time_flags = [
            model.is_correct_on_first_attempt(0) and len(model.rounds) == 1 for model in models
        ]
        assert questions.first_attempt_correct_count == sum(first_time_flags)
        missed = [
            index for index, model in enumerate(models) if not model.is_correct_on_first_attempt(-1)
        ]
        assert list(questions.get_missed_indices()) == missed

        results = tuple(questions.get_results())
        submission = result_code.create_submission(self.document, Pupil("Ann"), 0, 0, results)
        code = result_code.write(submission)
        decoded_results = result_code.resolve_results(result_code.read(code), self.document)
        lms = FakeLms()
        Attempt(lms, self.document, self.clock).report_progress(questions)
        if any(model.attempts for model in models):
            assert lms["cmi.core.score.raw"] == str(to_percent(sum(scores) / len(scores)))
        for index, model in enumerate(models):
            puzzle = questions.questions[index]
            milliseconds = sum(round_.milliseconds for round_ in model.rounds)
            assert results[index].hint_count == sum(round_.hint_count for round_ in model.rounds)
            for result in (results[index], decoded_results[index]):
                assert result.attempt_count == len(model.attempts)
                assert result.elapsed_milliseconds == milliseconds
                assert result.compute_score(puzzle) == scores[index]
                if model.attempts:
                    is_first_correct = result.compute_first_score(puzzle) == 1
                    assert is_first_correct == model.attempts[0].is_correct
            if model.attempts:
                interaction = f"cmi.interactions.{index}"
                assert (lms[f"{interaction}.result"] == "correct") == (scores[index] == 1)
                minutes, seconds = divmod(milliseconds // 1000, 60)
                assert lms[f"{interaction}.latency"] == f"0000:{minutes:02}:{seconds:02}"


TestSetMachine = SetMachine.TestCase
TestSetMachine.settings = settings(max_examples=80, stateful_step_count=40)
