# Run by eyebake_embed: writes the text file INPUT to OUTPUT as a C++ literal.

file(READ ${INPUT} text)
file(WRITE ${OUTPUT} "R\"eyebake_embed(${text})eyebake_embed\"\n")
