"""What the commands in `ops.commands` share."""
