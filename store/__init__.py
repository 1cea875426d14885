"""Tables, migrations and queries. Internal: read the data through the admin API."""
