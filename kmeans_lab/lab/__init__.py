"""What `setup` gives a notebook: settings, data, and ways to show a result."""
