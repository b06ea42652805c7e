"""The back ends, which search the cover model. `backend` says what one is, and `registry` lists them."""
