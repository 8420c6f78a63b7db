"""The input hub: reads every device, shapes its samples, seats it and publishes one stream."""
