"""One file or folder for each vendor. `ari_permits.portals.registry` names them."""
