"""What another package's scene is made of. It imports these from `anywheel.scene`."""
