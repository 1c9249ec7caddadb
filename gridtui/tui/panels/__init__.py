"""The parts that screens are painted from. They know nothing of Textual."""
