from zsda_core.cli import main

main()
