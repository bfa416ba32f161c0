arena doctor >report || { cat report; exit 1; }
sed '/^Bots may import/,$d' report
