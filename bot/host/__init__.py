"""What only the host deals with: the settings, and erasing by id."""
