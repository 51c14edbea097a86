"""All that is worked out across items, for the pages and the exports to draw on."""

from dataclasses import dataclass

from pullbook.analyse.groups import Catalogue
from pullbook.analyse.relations import Relations
from pullbook.analyse.shipping.shipped import Shipped


@dataclass
class Findings:
    catalogue: Catalogue
    relations: Relations
    shipped: dict[str, Shipped]  # for each repository that has a usable clone
