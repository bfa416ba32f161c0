cp -a build.sh a.txt
cp -p build.sh b.txt
install -m755 build.sh c.txt
python -c "import shutil; shutil.copy2('a.txt', 'd.txt')"
