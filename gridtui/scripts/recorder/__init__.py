"""What runs inside the script's own process.

That is the user's Python, which may be as old as 3.8 and need not have gridtui. So these files
import only the standard library, one another, and NumPy once the script's Gym has loaded it.
"""
