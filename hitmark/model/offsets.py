"""Ways of counting offsets other than ours, which is half-open code points."""

from enum import StrEnum


class Unit(StrEnum):
    CODE_POINTS = "code-points"
    UTF16 = "utf-16"
    UTF8 = "utf-8"
    GRAPHEMES = "graphemes"
    CRLF_AS_ONE = "crlf-as-one"
    BOM_COUNTED = "bom-counted"
    ONE_BASED = "one-based"
    INCLUSIVE_END = "inclusive-end"
