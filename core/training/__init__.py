"""Makes the models that Motivic ships. It runs from a checkout, and is not in the wheel."""
