from stableface.app.cli.main import main

main()
