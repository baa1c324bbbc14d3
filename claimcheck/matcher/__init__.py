"""Claims and requirements against evidence."""
