"""Definitions in a language that has no grammar here.

One starts with a keyword that many languages share, and ends where its indentation does.
"""

import re

from wingroom.text.definitions.code_mask import IN_STRING, masked
from wingroom.text.definitions.definition import Definition, Kind, qualify

DECORATOR_LINES = 30  # how far above a definition its decorators are looked for
LINE_CHARS = 400  # a definition is recognised by this much, which keeps minified files quick

_MODIFIERS = r"""(?:(?:@\w+|export|default|pub|public|private|protected|internal|static|final
    |abstract|async|data|sealed|open|override|local|inline|case|const|extern|implicit
    |lazy)[ ]+){0,6}"""
_NAME = r"(?P<name>[\w$]+(?:(?:\.|::?|-(?=\w))[\w$]+)*[?!]?)"
_PATTERNS: tuple[tuple[Kind, str], ...] = (
    ("function", rf"(?:defp?|defmacro|fn|func|fun|function\*?|sub|proc|rpc)[ ]+(?:self\.)?{_NAME}"),
    (
        "type",
        rf"""(?:class|struct|enum|trait|interface|module|defmodule|namespace|object|type|record
            |union|protocol|extension|message|service|contract)[ ]+{_NAME}(?![\w$]|[ ]+\*?\w+\()""",
    ),
    (
        "type",
        rf"""(?i:create[ ]+(?:or[ ]replace[ ]+|unique[ ]+|materialized[ ]+)?
            (?:table|view|index|function|procedure|trigger|type)[ ]+(?:if[ ]not[ ]exists[ ]+)?)
            {_NAME}""",
    ),
    (
        "function",
        rf"""(?:(?:const|let|var)[ ]+)?{_NAME}[ ]*(?:=|:|<-)[ ]*(?:async[ ]*)?
            (?:function\b|\([^()]*\)[^=]*=>|\w+[ ]*=>)""",
    ),
)
# Inside a function, these are calls that take a block, and local variables.
_OUTER_PATTERNS: tuple[tuple[Kind, str], ...] = (
    (  # as in shell scripts and Dart, where no keyword marks a function
        "function",
        rf"""(?!(?:if|else|for|foreach|while|until|unless|switch|catch|return|new|match|with)\b)
            (?:[\w<>\[\]*&,.?]+[ ]+){{0,4}}\**{_NAME}[ ]?\([^;]*\)[\w ,:<>]*(?:\{{|=>)""",
    ),
    ("value", rf"(?:const|let|var|val|\#define)[ ]+{_NAME}(?![\w$]|[ ]\w+[ ]=|.*,$)"),
    ("value", rf"(?:[\w<>\[\],.?*]+[ ]+){{0,2}}?{_NAME}[ ]*(?::[^=]+)?=(?![=>~]).*(?<!,)$"),
)
_ANYWHERE = [(kind, re.compile(_MODIFIERS + text, re.VERBOSE)) for kind, text in _PATTERNS]
_OUTER = [(kind, re.compile(_MODIFIERS + text, re.VERBOSE)) for kind, text in _OUTER_PATTERNS]
_DECORATOR = re.compile(r"@[\w.]+(?:\(.*)?$|#\[|\[[A-Z].*\]$|template ?<")
_GOES_ON = re.compile(
    r"[)\]{}>]|(?:where|rescue|ensure)\b(?! *(?::|=(?!>)))|end\b(?! ?[=(:])|\w+:$"
)
_NO_LABELS = (".py", ".pyi")  # `else:` ends a definition there, and `public:` in C++ does not


def read(text: str, suffix: str) -> list[Definition]:
    layout = Layout(text, suffix)
    found = []
    stack: list[Definition] = []
    for number, line in enumerate(layout.code, 1):
        while stack and stack[-1].line_end < number:
            stack.pop()
        opening = _opening(line.strip()[:LINE_CHARS], stack[-1].kind if stack else "type")
        if opening is None:
            continue
        kind, names = opening
        qualified = qualify(stack[-1].qualified if stack else "", *names)
        code_start, line_end = layout.extent(number)
        line_start = layout.comments_start(code_start)
        stack.append(
            Definition(names[-1], qualified, kind, number, line_start, line_end, code_start)
        )
        found.append(stack[-1])
    return found


def _opening(line: str, inside: Kind) -> tuple[Kind, list[str]] | None:
    """The kind and the name's parts of what a line defines."""
    if not line:
        return None
    patterns = _ANYWHERE if inside == "function" else _ANYWHERE + _OUTER
    for kind, pattern in patterns:
        if kind == "value" and inside == "value":
            break
        if match := pattern.match(line):
            return kind, re.split(r"::?|\.", match["name"])
    return None


class Layout:
    """How far the statement on a line reaches, judged by indentation. Lines count from 1."""

    def __init__(self, text: str, suffix: str) -> None:
        self._lines = text.split("\n")
        self.code = masked(text, suffix).split("\n")
        self._texts = [line.strip() for line in self.code]
        self._indents = list(map(indent, self.code))
        self._has_labels = suffix not in _NO_LABELS

    def extent(self, line: int) -> tuple[int, int]:
        """Gives the first line of the definition at a line, with its decorators, and its last."""
        return self._start(line - 1) + 1, self._end(line - 1) + 1

    def comments_start(self, line: int) -> int:
        """The first line of the comments right above a line, or else that line."""
        while line > 1 and self._lines[line - 2].strip() and not self._texts[line - 2]:
            line -= 1
        return line

    def openers(self, line: int) -> list[str]:
        """The code of a line, and of each line that opens a block around it."""
        found, depth = [self._texts[line - 1]], self._indents[line - 1]
        for above in range(line - 2, -1, -1):
            text, own = self._texts[above], self._indents[above]
            if text and own < depth:
                found.append(text)
                if not (_GOES_ON.match(text) or text.startswith(IN_STRING)):
                    depth = own
            if depth == 0:
                break
        return found

    def _start(self, index: int) -> int:
        start, depth = index, self._indents[index]
        for above in range(index - 1, max(index - DECORATOR_LINES, -1), -1):
            text, own = self._texts[above], self._indents[above]
            closes_arguments = own == depth and text.startswith(")")
            is_argument = own > depth and above + 1 < start
            if own == depth and _DECORATOR.match(text):
                start = above
            elif not (closes_arguments or is_argument):
                break
        return start

    def _end(self, index: int) -> int:
        end, depth = index, self._indents[index]
        for below in range(index + 1, len(self.code)):
            text, own = self._texts[below], self._indents[below]
            if not text:
                continue
            is_label = text.endswith(":") and text[0].isalpha()
            goes_on = own == depth and _GOES_ON.match(text) and (self._has_labels or not is_label)
            if own <= depth and not goes_on and not text.startswith(IN_STRING):
                break
            end = below
            if goes_on and not is_label and text.endswith(("}", "};", "},", "end", ");")):
                break
        return end


def indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))
