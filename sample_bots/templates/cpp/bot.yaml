build: [g++, -std=c++17, -O2, -o, bot, bot.cpp]
command: [./bot]
transport: stdio
