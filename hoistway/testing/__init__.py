"""Scenarios, the `lift` fixture and the fuzzer. All three drive a `Lift` on a `Bench`.

pytest imports this package at every start, for the plugin, so it imports nothing itself.
"""
