"""Code that several peers use. Imports are timed, so a peer imports only the modules and libraries that it needs."""
