"""Work that goes on behind the conversation."""
