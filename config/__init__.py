"""Turns rolecast.yaml into typed, frozen settings. Internal: the file's keys are the public interface."""
