"""Records a hub, plays a recording into the stream, and exports its samples."""
