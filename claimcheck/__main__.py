from claimcheck.entry import main

main()
