"""`python -m tests.support.reference` installs the PDS ahead of the tests that need it."""

from tests.support.reference.pds import install

install()
