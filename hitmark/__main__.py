from hitmark.cli.app import main

main()
