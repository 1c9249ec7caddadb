"""The pieces that learners share."""
