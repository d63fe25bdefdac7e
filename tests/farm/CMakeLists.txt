# Real processes, driven as a user's scripts would drive them.
eyebake_python_tests(DISK_FAULT_LIBRARY=$<TARGET_FILE:disk_fault>)
