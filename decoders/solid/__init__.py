"""Three-dimensional output: VRML, meshes and the web page."""
