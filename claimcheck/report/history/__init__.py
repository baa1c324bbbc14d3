"""Views of an audit of many sessions."""
