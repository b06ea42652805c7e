"""The app in the browser: a server on the loopback address, and the page in `page/`."""
