"""Numbers such as 99999999 that stand for a missing value, and would pass for the largest values or for a cap."""

import re

from planner.base.arrays import Floats
from planner.base.formatting import count, listing, stated
from planner.table.questions import Question, Reply, plain_answer
from planner.table.sample import Rows

_CODE = re.compile(r"(99+[6-9]|777+|888+)(\.9+)?")


def ask_about_codes(values: Floats, rows: Rows) -> None:
    """A cap has values just below it, and a code stands far above them all."""
    codes, top = [], values.max(initial=0)
    while top > 0 and _CODE.fullmatch(f"{top:.15g}"):
        codes.append(float(top))
        top = values.max(where=values < top, initial=0)
    least_ties, least_ratio = (1 if codes and codes[0] > 10_000 else 2), 2
    if not codes:  # any other number must be piled up, and farther out
        codes, least_ties, least_ratio = [float(top)], 3, 20
    found = rows[values >= codes[-1]]
    if len(found) < least_ties or len(values) < max(10, 1.1 * len(found)):
        return
    if codes[-1] > least_ratio * (below := values.max(where=values < codes[-1], initial=0)):
        text = f"{listing([*map(stated, codes)])}, in {count(len(found), 'row')}, may stand for a missing value: "
        answers = Reply("Leave out as missing", {"missing": tuple(codes)}), plain_answer("codes", "Keep as data")
        raise Question("codes", f"{text}the next largest is only {stated(below)}.", answers, found.tolist())
