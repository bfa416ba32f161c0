build: [dotnet, build, -c, Release, -o, out]
command: [dotnet, out/Bot.dll]
transport: stdio
