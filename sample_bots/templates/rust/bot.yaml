build: [rustc, --edition, 2021, -O, -C, strip=symbols, -o, bot, bot.rs]
command: [./bot]
transport: stdio
