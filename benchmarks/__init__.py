from stableface.app.process import use_one_thread_a_task

use_one_thread_a_task()  # as the program does, before the libraries load
