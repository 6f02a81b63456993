"""The live page: a building at work, in the browser. See docs/panel.md."""
