bot: bot.o
	gcc -o bot bot.o

bot.o: bot.c
	gcc -c bot.c
