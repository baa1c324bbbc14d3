"""Put the hook into the hosts' settings, take it out, and find what is wrong with it."""
