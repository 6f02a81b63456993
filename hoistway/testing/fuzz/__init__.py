"""The fuzzer: seeded random scenarios, run until one fails, and then made as small as can be."""
