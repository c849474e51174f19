"""Turn Abstract Meaning Representation graphs into English."""
