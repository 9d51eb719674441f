"""What staff and operators touch. This layer wires the others together."""
