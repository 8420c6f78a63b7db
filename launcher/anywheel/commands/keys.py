from anywheel.commands.hub import KeyFile

__all__ = ["KeyFile"]
