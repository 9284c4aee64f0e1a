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
# MathML leaves no space between a function's name and an argument without brackets, as in tanh z.
_BARE_FUNCTION = re.compile(r"\\(?:tanh|log|ln)(?:\^\d)?(?= )")
_PUNCTUATED = re.compile(r'(<span class="math inline">(?:(?!</span>).)*)</span>([.,:;?)]+)')


def _formula(latex: str, options: dict[str, Any]) -> str:
    return convert(_BARE_FUNCTION.sub(r"\g<0>\\,", latex), display="block" if options["display_mode"] else "inline")


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).use(dollarmath_plugin, renderer=_formula, allow_labels=False)


@cache
def prose(text: str) -> Markup:
    """The page fills the numbers in, so that it need not wait for the training."""
    html = _PUNCTUATED.sub(r"\1\2</span>", _MARKDOWN.render(dedent(text)))  # so that no line starts with a comma
    return Markup(NUMBER.sub(r'<output data-number="\1" aria-live="off">…</output>', html))
