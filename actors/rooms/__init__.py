"""What a room's actor keeps outside its events."""
