"""Alembic's entry point. `orbview migrate` hands it a connection in an open transaction."""

from alembic import context

from indexer.store.tables import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,
    transactional_ddl=True,
)
with context.begin_transaction():
    context.run_migrations()
