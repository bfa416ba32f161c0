set -e
cat >generate.c <<C
int puts(const char *);
int main() { return puts("from swoop import Bot\nclass It(Bot):\n def choose(self, view): return view.legal[0]") < 0; }
C
gcc -o generate generate.c
./generate >bot.py
