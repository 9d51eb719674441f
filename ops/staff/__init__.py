"""What staff can do, and who may do it. The console and the command line are both built on this."""
