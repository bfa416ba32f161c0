build: [javac, -encoding, UTF-8, Bot.java, Json.java]
command: [java, -cp, ., Bot]
transport: stdio
