"""Elements shared by worksheets and the projector, so that both label the choices identically."""

from collections.abc import Callable
from functools import partial

from puzzle.core.handout import AnswerKeyLine, Handout, HandoutProvider
from puzzle.core.puzzle import Puzzle
from puzzle.web.browser import formulas, packs
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import Js, create_element
from puzzle.web.browser.rich import render_markup
from puzzle.web.kinds.cards.code_lines import render_code_lines


async def create_handout(context: Context, question: Puzzle) -> Handout:
    """Return the handout of `question`, once its formulas can be rendered without a download."""
    provider: HandoutProvider = await packs.load_module(context.loader, question.HANDOUT_MODULE)
    if question.math:
        await formulas.load_renderer(context.loader)
    return provider.build_handout(question)


def format_label(context: Context, index: int) -> str:
    """Return the label of choice `index`: A to Z, then AA, AB and so on, or in katakana."""
    alphabet = context.translate("worksheet.letters")
    quotient, remainder = divmod(index, len(alphabet))
    prefix = format_label(context, quotient - 1) if quotient else ""
    return prefix + alphabet[remainder]


def build_rich_text(context: Context, selector: str, markup: str, has_math: bool) -> Js:
    """Return an element of `selector` that contains `markup`: its furigana, images and formulas."""
    return create_element(selector, *render_markup(markup, context.loader, has_math), dir="auto")


def build_item(
    context: Context, handout: Handout, line: AnswerKeyLine, *trailing_elements: Js
) -> Js:
    if handout.layout == "code":
        content = create_element("code", *render_code_lines(line.text))
    else:
        content = build_rich_text(context, "span", line.text, handout.has_math)
    return create_element(
        "li",
        create_element("b", format_label(context, line.choice_index)),
        content,
        *trailing_elements,
    )


def build_list(selector: str, handout: Handout, *items: Js) -> Js:
    return create_element(selector, *items, dir=handout.direction, data_layout=handout.layout)


def build_choice_items(context: Context, handout: Handout) -> list[Js]:
    """Return an item for each choice. `data-choice` marks those of which only one is used."""
    items = [
        build_item(context, handout, AnswerKeyLine(index, text))
        for index, text in enumerate(handout.choices)
    ]
    for group in handout.choice_groups:
        for index in group:
            items[index].setAttribute("data-choice", "first" if index == group[0] else "next")
    return items


def list_instructions(context: Context, handout: Handout) -> list[str]:
    """Return the sentences that tell a pupil about distractors, choices and other orders."""
    translate = context.translate
    instructions = []
    if handout.distractors:
        instructions.append(translate("worksheet.extras", count=len(handout.distractors)))
    if handout.choice_groups:
        instructions.append(translate("worksheet.choices"))
    if handout.has_other_orders:
        instructions.append(translate("worksheet.several"))
    return instructions


def format_constraint(
    context: Context, line: AnswerKeyLine, get_label: Callable[[int], str] | None = None
) -> str:
    """Return what `line` must come after, or "" if that is simply the previous line.

    `get_label` names a choice by its index. The default is its letter.
    """
    translate = context.translate
    if line.predecessors is None:
        return translate("worksheet.tied") if line.tied else ""
    if not line.predecessors:
        return translate("worksheet.independent")
    labels = map(get_label or partial(format_label, context), line.predecessors)
    return translate("worksheet.after", letters=translate("worksheet.separator").join(labels))
