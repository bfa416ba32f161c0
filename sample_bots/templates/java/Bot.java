// A Swoop bot. It gives each legal move a score, and makes the best. Start by changing `score`.
//
// It reads one JSON request from each line of stdin, and writes one line in reply; the fields are
// in docs/protocol.md. A card is its rank: ace 1 to king 13, and joker 14. Debug with System.err.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

public class Bot {
    static Json rules, params;

    static int times(Json cards, int rank) {
        int found = 0;
        for (Json card : cards.items) if (card.integer() == rank) found++;
        return found;
    }

    static double param(String name) {
        if (params.get(name) == null) throw new Error("bot.yaml has no parameter " + name);
        return params.get(name).number();
    }

    static double score(Json move, Json turn) {
        Json pile = turn.get("pile");
        String kind = move.get("kind").text;
        if (kind.equals("flip")) { // a blind card is safe on a high pile or none
            int size = pile.items.size();
            return size == 0 || pile.items.get(size - 1).integer() >= 12 ? 60 : -2;
        }
        if (!kind.equals("play")) return -3;
        int rank = move.get("rank").integer(), faceUp = move.get("face_up").integer();
        if (times(rules.get("swoop_ranks"), rank) > 0) return param("swoop_card");
        int count = move.get("hand").integer() + faceUp;
        // Clear the pile if you can. Otherwise shed high cards, and dig for the mystery cards.
        boolean swoops = times(pile, rank) + count >= rules.get("swoop_set").integer();
        double bonus = swoops ? param("swoop") : 0;
        return 3 * rank + count + bonus + param("face_up") * faceUp;
    }

    static Json choose(Json turn) {
        Json best = null;
        for (Json move : turn.get("legal").items) {
            if (best == null || score(move, turn) > score(best, turn)) best = move;
        }
        return best;
    }

    static String answer(Json request) {
        String type = request.get("type").text;
        if (type.equals("hello")) {
            rules = request.get("rules");
            params = request.get("params");
            return "\"type\":\"ready\"";
        }
        if (!type.equals("turn")) return "\"type\":\"bye\"";
        return "\"type\":\"move\",\"move\":" + choose(request).source;
    }

    public static void main(String[] arguments) throws IOException {
        var lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = lines.readLine()) != null; ) {
            Json request = Json.parse(line);
            System.out.println("{\"id\":" + request.get("id").source + "," + answer(request) + "}");
            System.out.flush();
        }
    }
}
