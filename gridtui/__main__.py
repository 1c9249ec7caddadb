from gridtui.cli import main

main()
