"""All the SQL. One code path serves SQLite and Postgres."""
