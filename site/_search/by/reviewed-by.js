pullbook.receive(["a0e0183f","eF49yDEOgCAMAMDdZzBDYvQ5TYcSq1RoMeX/icTB8Q4gZCc7uqWcVFpjDxF2xAjhpipeC+mc9ZvKbGRpiD6j29+N+0l2TW+IuLy7lhvn"])
