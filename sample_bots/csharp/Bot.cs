// A Swoop bot in C#. It sheds its highest ordinary rank. Debug with Console.Error.
using System.Text.Json.Nodes;

int[] swoopRanks = [];

int Score(JsonNode move)
{
    if ((string)move["kind"] != "play") return (string)move["kind"] == "flip" ? -2 : -3;
    int rank = (int)move["rank"];
    return swoopRanks.Contains(rank) ? -1 : 3 * rank + (int)move["hand"] + 2 * (int)move["face_up"];
}

while (Console.ReadLine() is string line)
{
    var request = JsonNode.Parse(line);
    var reply = new JsonObject { ["type"] = "bye", ["id"] = (int)request["id"] };
    switch ((string)request["type"])
    {
        case "hello":
            swoopRanks = request["rules"]["swoop_ranks"].AsArray().Select(rank => (int)rank).ToArray();
            reply["type"] = "ready";
            break;
        case "turn":
            reply["type"] = "move";
            reply["move"] = request["legal"].AsArray().MaxBy(Score).DeepClone();
            break;
    }
    Console.WriteLine(reply.ToJsonString());
}
