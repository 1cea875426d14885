"""The role audit: what recorded results say about each role, model and price. No I/O."""
