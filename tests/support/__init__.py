"""Real parts for tests: a gateway process, a mock provider on loopback, PostgreSQL."""
