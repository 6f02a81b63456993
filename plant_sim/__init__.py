"""The simulated building. It obeys every command and makes no control decision."""
