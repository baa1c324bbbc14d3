"""One reader per transcript format. `table` lists them."""
