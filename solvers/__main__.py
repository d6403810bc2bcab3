from solvers.app.cli import main

main()
