eyebake_test(memory_test memory)
