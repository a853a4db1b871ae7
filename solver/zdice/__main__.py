from zdice.cli import main

main()
