"""Show, by trying, what the sandbox enforces on this machine."""
