"""What the controller and the plant agree on: the building file, signals and motion."""
