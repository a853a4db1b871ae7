"""Arrays, compiled loops and threads. Nothing here knows about zombies."""
