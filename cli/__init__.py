"""The commands, and the putting together of the parts. Internal: the command line is the public interface."""
