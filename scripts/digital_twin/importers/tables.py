"""Know the columns of a table of messages, and put any other table's rows into words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, zip_longest

# The names that each column goes by, the surest first.
_SYNONYMS = {
    "speaker": "speaker speakername sender sendername from fromname author authorname who username user participant "
    "person name role absender autor auteur expéditeur remitente",
    "text": "text message messagetext msg utterance content contents body messagebody transcript "
    "nachricht texte texto mensaje mensagem",
    "timestamp": "timestamp datetime createdat sentat timestampms ts created sent messagedate datesent when "
    "zeitstempel",
    "date": "date day datum fecha",
    "time": "time uhrzeit zeit heure hora",
    "conversation": "conversation conversationid thread threadid chat chatid session sessionid channel channelid "
    "chatname chatsession room",
    "id": "id messageid msgid uuid",
    "to": "to recipient recipients",
}
_TITLE_ROWS = 10
_NUMBER_OR_DATE = re.compile(r"[-+\d\s.,:/%]+")


def plain_name(name: str) -> str:
    """A column's name without its case, punctuation or a remark such as "(UTC)"."""
    return re.sub(r"\([^()]*\)|[\W_]", "", name.casefold())


@lru_cache(maxsize=256)
def message_columns(names: tuple[str, ...]) -> dict[str, int]:
    """The place of each column that is there, by its usual name."""
    plain = [plain_name(name) for name in names]
    return {
        column: plain.index(found)
        for column, synonyms in _SYNONYMS.items()
        if (found := next((name for name in synonyms.split() if name in plain), None))
    }


def holds_messages(names: Iterable[str]) -> bool:
    return {"speaker", "text"} <= message_columns(tuple(names)).keys()


def with_headers(rows: Iterable[Sequence[str]]) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    """Each row that is not blank, after its header. A title row has none, and nor has a table of bare values."""
    filled = (row for row in rows if any(row))
    first = list(islice(filled, _TITLE_ROWS))
    widest = max(map(_width, first), default=0)
    place = next((index for index, row in enumerate(first) if _width(row) > widest / 2), 0)
    has_header = widest > 1 and place < len(first) - 1 and not all(map(_is_value, filter(None, first[place])))
    has_header = has_header and not _is_value(first[place][0])
    for index, row in enumerate(chain(first, filled)):
        if not has_header or index < place:
            yield (), row
        elif row != first[place]:
            yield first[place], row


def describe(header: Sequence[str], row: Sequence[str]) -> str:
    cells = zip_longest(header, row, fillvalue="")
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in cells if cell)


def _width(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _is_value(cell: str) -> bool:
    return bool(_NUMBER_OR_DATE.fullmatch(cell))
