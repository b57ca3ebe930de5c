from battlekeep.cli import main

main()
