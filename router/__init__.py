"""The data path: protocols, pins, upstream calls and usage. Internal: the HTTP routes are the public interface."""
