"""Fuzzes each parser together with the code that uses its result, in one process and with no sockets.

A target is a module here with:

    WATCHED             the beginnings of the names of the modules whose coverage guides the search
    WORDS               its dictionary
    seeds(folder)       inputs that work
    mutate(data, dice)  another input like this one
    run(data, folder)   raises if the product breaks a promise

Only `engine` needs atheris.
"""

TARGETS = ("serial", "phone", "request", "osc", "recording", "track", "town")
