"""What runs beside the conversation: background agents, which speak up, and hooks, which only watch."""
