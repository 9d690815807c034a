"""All of understanding that is tied to English. The example sentences are in `config/english`."""
