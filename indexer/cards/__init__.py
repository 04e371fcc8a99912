"""The pictures that a shared link shows: what one says, and how it gets drawn."""
