"""Which columns of a table are features, which hold the labels, and which only name the rows.

A column is set aside only where that is beyond doubt. Anything less is a question.
"""

import re
import unicodedata

import numpy as np

from kmeans_lab.datasets.errors import BadFile, Choices, Question
from kmeans_lab.datasets.keywords import Keywords
from kmeans_lab.datasets.table import Table
from kmeans_lab.datasets.values import FEW_ROWS, could_be_codes, is_whole, repeats

LABEL_NAME = re.compile(
    r"(?i)labels?|class(es)?|target|digit|category|species|variety|outcome|diagnosis|truth"
    r"|class[ _]label|(class|label)[ _]id|标签|类别"
)
INDEX_NAME = re.compile(r"(?i)id|index|unnamed: 0(\.\d+)?|\.\.\.1|level_0|row\.?names")
ID_NAME = re.compile(r"(?i:.*[^a-z]id|row|no\.?|#|.*(序号|编号|学号|工号))|.*[a-z](Id|ID)")
PERHAPS_ID_NAME = re.compile(r"(?i).*(id|no\.?|nr\.?|num|number|code|key|[号码])")
NO_LABELS: Choices = {"if there are no labels": {"label_column": False}}


class Columns:
    """The columns of a table, sorted into `features`, `labels` and `left_out`."""

    def __init__(self, table: Table, said: Keywords, has_labels: bool) -> None:
        self.table, self.said, self.has_labels = table, said, has_labels
        self.features = [*table.names]
        self.labels: list[int] = []
        self.left_out: list[int] = []
        self.kept = [table.find(key) for key in said.keep_columns or []]
        if (named := said.label_column) is not None and named is not False:
            keys = named if isinstance(named, list) else [named]
            self.move([table.find(key) for key in keys], self.labels)
        self.move([table.find(key) for key in said.ignore_columns or []], self.left_out)
        if any(table.names.values()) or table.text:
            for column in self._unsettled() if said.ignore_columns != [] else []:
                if self._is_id(column):
                    self.move([column], self.left_out)
            if named is None:
                self._find_labels()
            self._check_text()
        if not self.features:
            raise BadFile("it has no column of numbers to cluster")

    @property
    def wants_labels(self) -> bool:
        return self.said.label_column is None and not self.labels and not self.has_labels

    def move(self, columns: list[int], role: list[int]) -> None:
        role += [column for column in self.features if column in columns]
        self.features = [column for column in self.features if column not in columns]

    def to_label(self, columns: list[int]) -> Choices:
        table = self.table
        return {
            f"if {table.describe(column)} holds the labels": {"label_column": table.key(column)}
            for column in columns[:6]
        }

    def to_ignore(self, columns: list[int]) -> Choices:
        """The list also holds what the user has given so far, so that it can replace theirs."""
        keys = [*(self.said.ignore_columns or []), *map(self.table.key, columns)]
        return {f"to leave out {self._listing(columns)}": {"ignore_columns": keys}}

    def check_measurements(self) -> None:
        """Ask about any column of a table that may number the rows, or be labels as numbers."""
        table, features, m = self.table, self.features, len(self.table.numbers)
        stems = {stem(table.names[column]).lower() for column in features}
        if {table.names[column].lower() for column in features} <= {"x", "y", "z"}:
            return
        for column in self._unsettled() if self.said.ignore_columns != [] else []:
            if self._may_be_id(column):
                raise self.ask(column, "could be a feature, or only number the rows")
        sample = table.numbers[:: m // 2000 + 1]
        if not self.wants_labels or len(features) < 2 or (m <= FEW_ROWS and is_whole(sample)):
            return
        coded = [column for column in features if could_be_codes(sample[:, column])]
        # In a survey every column looks like labels. Then an odd name or range is suspect.
        kinds = stems if any(stems) else {(min(v), max(v)) for v in sample[:, coded].T.tolist()}
        if coded == features and (len(kinds) != 2 if any(stems) else len(kinds) == 1):
            return
        for column in reversed(coded):
            is_placed = column in (features[0], features[-1]) or len(coded) == 1
            if is_placed and column not in self.kept and repeats(sample[:, column], m <= FEW_ROWS):
                raise self.ask(column, "could be labels or a feature", NO_LABELS)

    def _unsettled(self) -> list[int]:
        return [column for column in self.features if column not in self.kept]

    def _is_id(self, column: int) -> bool:
        table, name, is_leading = self.table, self.table.names[column], column == self.features[0]
        lacks_name = is_leading and not name and any(table.names.values())  # as pandas's index
        if INDEX_NAME.fullmatch(name) or (lacks_name and not table.is_text(column)):
            return table.is_discrete(column)
        names_rows = is_leading and table.is_words(column) and not LABEL_NAME.fullmatch(name)
        is_named = ID_NAME.fullmatch(name) and table.is_discrete(column)
        return bool(is_named or names_rows) and table.all_differ(column)

    def _may_be_id(self, column: int) -> bool:
        table, name, values = self.table, self.table.names[column], self.table.numbers[:, column]
        if not is_whole(np.nan_to_num(values[:100])):
            return False
        if ID_NAME.fullmatch(name) or not table.all_differ(column):
            return bool(ID_NAME.fullmatch(name))
        is_first, low = column == min(table.names), np.nanmin(values)
        is_serial = np.nanmax(values) - float(low) < len(values) > 2
        if len(values) > FEW_ROWS:
            is_odd = not name or low >= 1000 or (values[1:] > values[:-1]).all()
            is_suspect = (is_first and is_odd) or is_serial or low >= 100_000
        else:
            is_suspect = is_first and is_serial and values[0] == low
        return bool(is_suspect or PERHAPS_ID_NAME.fullmatch(name)) and table.is_discrete(column)

    def _find_labels(self) -> None:
        """The column with a label's name, or else the one column of repeating words."""
        table, unsettled = self.table, self._unsettled()
        found = [column for column in unsettled if LABEL_NAME.fullmatch(table.names[column])]
        for column in found:
            if not repeats(table.cells(column), or_few=True):
                doubt = "is named as labels are, but its values hardly repeat"
                raise self.ask(column, doubt, self.to_label([column]))
        if not found:
            found = [c for c in unsettled if table.is_words(c) and repeats(table.cells(c))]
            if any(len(set(table.cells(c))) < 2 or "" in table.cells(c) for c in found):
                return  # it may as well be a remark
        if len(found) > 1:
            doubt = f"{self._listing(found)} could each hold the labels"
            raise Question(doubt, self.to_label(found) | NO_LABELS)
        self.move(found, self.labels)
        spellings: dict[str, str] = {}
        for word in sorted(set(table.cells(found[0]))) if found and table.is_text(found[0]) else []:
            bare = unicodedata.normalize("NFKC", word).casefold().rstrip(".")
            if len(bare) > 1 and (other := spellings.setdefault(bare, word)) != word:
                doubt = f"its labels include both {other!r} and {word!r}. Correct one"
                raise Question(doubt, {"for two classes": {"label_column": table.key(found[0])}})

    def _check_text(self) -> None:
        """Features must be numbers."""
        table, typed = self.table, [c for c in self.features if c in self.table.text]
        text = [column for column in typed if table.is_text(column)]
        strays = {c: table.strays(c) for c in typed if c not in text and table.strays(c).any()}
        if strays:
            row, column = min((int(cells.argmax()), c) for c, cells in strays.items())
            doubt = f"{table.locate(row, column)}, not a number. Correct it, or delete the row"
            if row == 0 and self.said.header is None and not any(table.names.values()):
                raise Question(doubt, {"if that row names the columns": {"header": True}})
            if strays[column].mean() < 0.1:
                raise BadFile(doubt)
            text = [column]
        elif text:  # first those that cannot be the labels
            text = [c for c in text if not repeats(table.cells(c), or_few=True)] or text
            example = table.locate(int(table.strays(text[0]).argmax()), text[0])
            doubt = f"only numbers can be clustered, and {example}"
        if text:
            labels = [c for c in text if self.wants_labels and not table.all_differ(c)]
            raise Question(doubt, self.to_label(labels) | self.to_ignore(text))

    def ask(self, column: int, doubt: str, more: Choices | None = None) -> Question:
        may_label = self.wants_labels and not self.table.all_differ(column)
        choices = self.to_label([column] * may_label) | self.to_ignore([column])
        if not self.table.is_text(column):
            kept = [*(self.said.keep_columns or []), self.table.key(column)]
            choices["to cluster it"] = {"keep_columns": kept}
        return Question(f"{self.table.describe(column)} {doubt}", choices | (more or {}))

    def _listing(self, columns: list[int]) -> str:
        return " and ".join(map(self.table.describe, columns[:6])) + "..." * (len(columns) > 6)


def stem(name: str) -> str:
    """The name without its numbers, so that q1 and q2 are alike, and 0 is no name."""
    return re.sub(r"\d+", "", name)
