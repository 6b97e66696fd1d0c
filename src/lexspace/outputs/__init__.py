"""The one way out: every file that a user asked for is checked and written here."""
