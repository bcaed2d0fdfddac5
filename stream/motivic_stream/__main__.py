from motivic_stream.cli import main

main()
