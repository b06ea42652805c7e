"""The workflows that combine the layers. `packsat` re-exports the public ones."""
