"""A run's means, by question type, and their table."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from msgspec import Struct

from wingroom_cli.bench.measures import Marking
from wingroom_cli.bench.questions import Answer
from wingroom_cli.output import show, show_fields


class Means(Struct, frozen=True):
    n: int
    scores: dict[str, float]


class Report(Struct, frozen=True):
    """The scores of a run, overall and by type of question.

    `run` says what was measured: the data set, the model and the options.
    """

    run: Mapping[str, object]
    overall: Means
    by_type: dict[str, Means]


def summarise(run: Mapping[str, object], answers: Sequence[Answer], marking: Marking) -> Report:
    by_type = {
        kind: _means([answer for answer in answers if answer.question_type == kind])
        for kind in sorted({answer.question_type for answer in answers})
    }
    overall = _means(answers)
    if marking.by_type:
        overall = Means(len(answers), _mean_scores([each.scores for each in by_type.values()]))
    return Report(run, overall, by_type)


def show_report(report: Report) -> None:
    groups = list(report.by_type.items()) if len(report.by_type) > 1 else []
    rows = [["type", "n", *report.overall.scores]] + [
        [name, str(means.n), *(f"{score:.3f}" for score in means.scores.values())]
        for name, means in (*groups, ("overall", report.overall))
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    show_fields(**report.run)
    for name, *figures in rows:
        show("  ".join((name.ljust(widths[0]), *map(str.rjust, figures, widths[1:]))))


def _means(answers: Sequence[Answer]) -> Means:
    return Means(len(answers), _mean_scores([answer.scores for answer in answers]))


def _mean_scores(scores: Sequence[dict[str, float]]) -> dict[str, float]:
    return {name: round(fmean(each[name] for each in scores), 4) for name in scores[0]}
