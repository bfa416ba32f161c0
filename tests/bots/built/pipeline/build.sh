for i in 1 2 3 4 5 6 7 8 9; do echo a | cat | cat | wc -l; done
