"""Working with a Label Studio server: its labels in, review items out, verdicts back."""
