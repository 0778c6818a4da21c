"""What only a GM sees of the doors and secrets that they prepare."""
