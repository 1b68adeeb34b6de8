executable('quickstart', 'quickstart.c', dependencies: lanewise)
word_count = executable('word_count', 'word_count.c', dependencies: lanewise)
blur = executable('blur', 'blur.c', dependencies: lanewise)
