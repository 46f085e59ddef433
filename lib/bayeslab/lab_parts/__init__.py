"""What the labs of several chapters share: panels, handles, points and classes."""
