"""Time every feature through every interface, on projects of several sizes."""
