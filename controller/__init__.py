"""The lift controller. It sees only signals, reads no clock and does no I/O."""
