from embedx.cli import run

run()
