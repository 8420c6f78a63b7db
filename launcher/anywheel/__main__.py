from anywheel.cli import main

main()
