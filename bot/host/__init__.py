"""What only the host deals with: settings, the first run, the network and erasing by id."""
