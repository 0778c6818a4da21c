"""What `/roll`, `/check` and `/contest` are given: dice, damage and targets."""
