"""Letters between actors, on their way or parked."""
