command: [node, bot.js]
transport: stdio
