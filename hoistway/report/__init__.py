"""Results for people to read: tables, logs and pages."""
