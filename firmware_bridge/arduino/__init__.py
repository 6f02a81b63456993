"""The Arduino firmware: its sketch, the pin map generated for it, and the tools that build it."""
