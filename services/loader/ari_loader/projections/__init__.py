"""Each projection loads the rows that a batch touches, folds the events in, and stores them.

The fold is plain Python, one event at a time, so the tables are the same for any batch size.
"""

from ari_loader.projections import (
    alerts,
    content,
    history,
    ledger,
    listings,
    people,
    permits,
    suburbs,
)

# No lane reads another's tables, so a rebuild can give each a connection. The first shares its
# connection with the quarantine, from which `history` deletes.
LANES = (
    (history.project, content.project, permits.project, alerts.project),
    (ledger.project, suburbs.project),
    (people.project,),
    (listings.project,),
)
