"""What the commands do, each put together from the layers below."""
