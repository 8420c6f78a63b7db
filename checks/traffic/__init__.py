"""Long drives in busy traffic, before a judge that shares no code with the traffic."""
