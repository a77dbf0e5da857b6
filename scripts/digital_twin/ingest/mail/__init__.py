"""Reconcile staged mails with each other and with those that are stored."""

from __future__ import annotations

import sqlite3

from digital_twin.importers.entries import MAIL
from digital_twin.importers.signatures import Signatures
from digital_twin.ingest.mail import copies, index, quotes, threads
from digital_twin.ingest.staging import Staging
from digital_twin.store import meta
from digital_twin.store.kinds import MetaKey
from digital_twin.store.ledger import Ledger


def reconcile(db: sqlite3.Connection, staging: Staging, owners: set[int], ledger: Ledger) -> set[str]:
    """Make copies one mail, join threads, and settle quotations. Return the addresses that the owner has written to."""
    if all(speaker.kind != MAIL for speaker in staging.speakers):
        return set()
    index.build(db, staging, owners)
    copies.unite(staging.db, ledger)
    threads.join(staging.db)
    quotes.cut_unmarked(staging.db)
    quotes.know_originals(db, staging.db, ledger)
    quotes.keep_missing(staging.db, ledger, Signatures(meta.get(db, MetaKey.SIGNATURES, [])))
    return index.correspondents(db, staging, owners)
