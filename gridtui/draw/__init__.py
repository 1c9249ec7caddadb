"""Pictures made of characters, shared by the live screens and the printed reports."""
