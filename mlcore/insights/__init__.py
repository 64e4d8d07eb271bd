"""What calls are about: casual talk, key concepts, intents and categories."""
