"""The form in which a person corrects how a file's columns are read."""

from collections.abc import Iterator

from django import forms
from django.http import QueryDict

from invoices.tables import amounts, dates
from invoices.tables.kinds import Need, Type
from invoices.tables.refusals import Unsettled
from invoices.tables.table import SHEET, Mapping, Source

COLUMN, ANSWER = "column-", "answer-"


def mapping_in(data: QueryDict) -> Mapping:
    """What a submitted form says. It is checked against the file when that is read."""

    def under(prefix: str) -> dict[str, str]:
        pairs = ((key, value) for key, value in data.dict().items() if key.startswith(prefix))
        return {key.removeprefix(prefix): str(value) for key, value in pairs if value}

    return Mapping(under(COLUMN), under(ANSWER))


class MappingForm(forms.Form):
    def __init__(self, source: Source, mapping: Mapping, question: Unsettled | None) -> None:
        super().__init__()
        self.source, self.mapping, self.question = source, mapping, question
        if not source.layouts:
            return
        headings = [(each, each) for each in source.layout(mapping.answers).headings]
        for column in source.kind.columns:
            if column.wordings:
                self.fields[COLUMN + column.name] = forms.ChoiceField(
                    label=column.label,
                    choices=[("", "Not in the file"), *headings],
                    initial=mapping.columns.get(column.name),
                    required=False,
                )
        for topic, label, choices in self._questions(question):
            self.fields[ANSWER + topic] = forms.ChoiceField(
                label=label, choices=choices, initial=mapping.answers.get(topic), required=False
            )

    def main_columns(self) -> list[forms.BoundField]:
        seldom = self.seldom_columns()
        return [each for each in self if each.name.startswith(COLUMN) and each not in seldom]

    def seldom_columns(self) -> list[forms.BoundField]:
        """Those that only serve to work another out, and that this file is not using."""
        names = (each.name for each in self.source.kind.needing(Need.WORKING) if each.wordings)
        return [self[COLUMN + name] for name in names if name not in self.mapping.columns]

    def answers(self) -> list[forms.BoundField]:
        """What is asked, what has been answered, and the choice of sheet."""
        topics = {SHEET, *self.mapping.answers, self.question.topic if self.question else ""}
        return [each for each in self if each.name in {ANSWER + topic for topic in topics}]

    def seldom_answers(self) -> list[forms.BoundField]:
        shown = self.answers()
        return [each for each in self if each.name.startswith(ANSWER) and each not in shown]

    def _questions(
        self, asked: Unsettled | None
    ) -> Iterator[tuple[str, str, list[tuple[str, str]]]]:
        if len(self.source.layouts) > 1:
            names = [(each.sheet.name, each.sheet.name) for each in self.source.layouts]
            yield SHEET, "Sheet", [("", "All with these headings"), *names]
        for topic, label, choices in self.source.kind.questions:
            unanswered = "Choose one" if asked and asked.topic == topic else "Automatic"
            yield topic, label, [("", unanswered), *choices.items()]
        for column in self.source.kind.columns:
            heading = self.mapping.columns.get(column.name)
            is_asked = asked is not None and asked.topic == column.name
            first = ("", "Choose one" if is_asked else "Automatic")
            if heading and column.type is Type.DATE:
                yield column.name, f"{column.label} order", [first, *dates.ORDERS.items()]
            elif heading and (is_asked or column.name in self.mapping.answers):
                yield column.name, f"Numbers in “{heading}”", [first, *amounts.MARKS.items()]
