"""Reading options however they were typed, and completing them."""
