from stableface.app.process import prepare_process

prepare_process()  # as the program does
