from anywheel_hub.cli import main

main()
