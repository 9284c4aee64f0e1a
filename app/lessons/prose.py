"""A lesson's prose as HTML. Formulas become MathML, which browsers typeset by themselves."""

import re
from functools import cache
from textwrap import dedent
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

NUMBER = re.compile(r"\[\[(\w+)\]\]")


def _formula(latex: str, options: dict[str, Any]) -> str:
    return convert(latex, display="block" if options["display_mode"] else "inline")


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).use(dollarmath_plugin, renderer=_formula, allow_labels=False)


@cache
def prose(text: str) -> Markup:
    """The page fills the numbers in, so that it need not wait for the training."""
    return Markup(NUMBER.sub(r'<output data-number="\1" aria-live="off">…</output>', _MARKDOWN.render(dedent(text))))
