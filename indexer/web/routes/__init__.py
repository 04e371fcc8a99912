"""One module for each resource. Each lists its routes in `ENDPOINTS`."""
