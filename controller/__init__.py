"""The loop: triggers, search, canary and promotion. Internal: the admin API is the public interface."""
