"""The `query` dispatcher: each car pulls its next request with a `WHERE ... ORDER BY ...`."""

from controller.dispatch.query.dispatcher import DEFAULT_QUERY, Query, check_query

__all__ = ["DEFAULT_QUERY", "Query", "check_query"]
