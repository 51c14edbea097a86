"""Skipping a backup's unused fields changes nothing that is read."""

import json

from dumps import pull

from pullbook.read import backup_fields, backups, rest_events
from pullbook.render.events import STYLES


def test_every_field_that_the_reader_asks_an_event_for_is_kept():
    asked = set()

    class Watched(dict):
        def get(self, key, default=None):
            asked.add(key)
            return super().get(key, default)

        def __contains__(self, key):
            asked.add(key)
            return super().__contains__(key)

    kinds = [*STYLES, "line-commented", "commit-commented"]
    inline = [Watched(), Watched(original_line=1, position=None)]
    rest_events.timeline([Watched(event=kind) for kind in kinds], inline)
    data = json.dumps(pull(1, dict.fromkeys([*asked, "node_id"]))).encode()
    assert backup_fields.decode(data)["events"][0].keys() == asked


def test_real_backups_read_the_same(secp256k1):
    for file in secp256k1.glob("*/*.json"):
        quick, whole = backup_fields.decode(file.read_bytes()), json.loads(file.read_bytes())
        assert backups.read_metadata_backup(quick) == backups.read_metadata_backup(whole), file.name
