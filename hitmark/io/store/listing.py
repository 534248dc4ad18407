"""Filtering and sorting a project's documents without reading their spans."""

from enum import StrEnum

from hitmark.io.store.contents import LAYER, Contents
from hitmark.io.store.tallies import SORT_OUTCOMES
from hitmark.model.corpus import Status
from hitmark.model.scoring.counts import CREDIT, Settings


class Listing(StrEnum):
    ALL = "all"
    LOWEST_F = "lowest_f"
    UNFINISHED = "unfinished"
    FINISHED = "finished"


def listed(
    project: Contents, listing: Listing, part: str, layer: str, system: str | None, settings: Settings
) -> list[str]:
    """The ids that hold `part`, in any letter case."""
    wanted = {Listing.FINISHED: "status IS ?", Listing.UNFINISHED: "status IS NOT ?"}.get(listing, "? NOTNULL")
    order = "position"
    if listing is Listing.LOWEST_F:
        tp = " + ".join(f"{CREDIT[settings.match].get(outcome, 0)} * {outcome}" for outcome in SORT_OUTCOMES)
        order = f"({tp}) / ({float(settings.beta) ** 2!r} * relevant + hits) NULLS LAST, position"
    sql = f"""SELECT id FROM documents
        LEFT JOIN parts p ON p.layer = {LAYER} AND p.document = position
        LEFT JOIN counts c ON c.layer = {LAYER} AND c.document = position
        WHERE {wanted} ORDER BY {order}"""
    part = part.casefold()
    return [name for (name,) in project.db.rows(sql, layer, system, Status.FINISHED) if part in name.casefold()]
