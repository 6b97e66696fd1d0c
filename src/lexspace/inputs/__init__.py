"""The one way in: every file of a user's is unpacked, decoded and recognised here."""
