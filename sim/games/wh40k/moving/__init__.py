"""The geometry of moving and setting up: the referee's checks, and the search for legal places."""
